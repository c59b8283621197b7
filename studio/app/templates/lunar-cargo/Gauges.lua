-- Shows the readings in the HUD.
local Gauges = {
    fuel = Field.Entity({ required = true }),
    altitude = Field.Entity({ required = true }),
    climb = Field.Entity({ required = true }),
    distance = Field.Entity({ required = true }),
    fuelBar = Inject("Image", { from = "fuel" }),
    altitudeText = Inject("Text", { from = "altitude" }),
    climbText = Inject("Text", { from = "climb" }),
    distanceText = Inject("Text", { from = "distance" }),
}

local Readings = require("Readings")

function Gauges:OnUpdate()
    self.fuelBar.fill = Readings.fuel
    self.altitudeText.text = string.format("%.0f m", Readings.altitude)
    self.climbText.text = string.format("%s %.1f m/s", Readings.climb > 0.05 and "↑" or "↓", math.abs(Readings.climb))
    self.climbText.color = Readings.color
    self.distanceText.text = string.format("%.0f m", Readings.distance)
end

return Gauges
