-- Measures the flight for the HUD, and marks the ground under the lander: green while it sinks slowly enough to land.
local Instruments = {
    lander = Field.Entity({ required = true }),
    pad = Field.Entity({ required = true }),
    marker = Field.Entity({ required = true }),
    thrust = Inject("Thrust", { from = "lander" }),
    landingPad = Inject("LandingPad", { from = "pad" }),
    markerMesh = Inject("Mesh", { from = "marker" }),
}

local Readings = require("Readings")
local V = Math.Vector3
local Safe, Unsafe = Math.Color(0.3, 1, 0.63), Math.Color(1, 0.35, 0.28)

function Instruments:OnUpdate()
    local place = self.lander.transform.worldPosition
    local hit = self.world:Raycast(place + V.Up, -V.Up, 500, { ignore = self.lander })
    Readings.fuel = self.thrust:GetFuelShare()
    Readings.climb = self.thrust.body.velocity.y
    Readings.color = -Readings.climb < self.landingPad.softSpeed and Safe or Unsafe
    Readings.distance = ((self.pad.transform.worldPosition - place) * V(1, 0, 1)):Length()

    self.marker:SetActive(hit ~= nil and hit.distance > 2 and self.thrust.enabled)
    if not hit then return end
    Readings.altitude = math.max(hit.distance - 1, 0)
    self.marker.transform.worldPosition = hit.point + hit.normal * 0.3
    self.marker.transform.worldRotation = Math.Quaternion.FromTo(V.Up, hit.normal)
    self.markerMesh.color = Readings.color
end

return Instruments
