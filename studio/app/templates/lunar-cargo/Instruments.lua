-- Shows the fuel that is left, and marks the ground under the lander: green while it sinks slowly enough to land.
local Instruments = {
    lander = Field.Entity({ required = true }),
    pad = Field.Entity({ required = true }),
    fuelBar = Field.Entity({ required = true }),   -- Shrinks along its X
    marker = Field.Entity({ required = true }),
    thrust = Inject("Thrust", { from = "lander" }),
    landingPad = Inject("LandingPad", { from = "pad" }),
    markerMesh = Inject("Mesh", { from = "marker" }),
}

local V = Math.Vector3
local Safe, Unsafe = Math.Color(0.3, 1, 0.55), Math.Color(1, 0.25, 0.2)

function Instruments:OnUpdate()
    self.fuelBar.transform.scale = V(math.max(self.thrust:GetFuelShare(), 0.001), 1, 1)
    local hit = self.world:Raycast(self.lander.transform.worldPosition + V.Up, -V.Up, 500, { ignore = self.lander })
    self.marker:SetActive(hit ~= nil and hit.distance > 2 and self.thrust.enabled)
    if not hit then return end
    self.marker.transform.worldPosition = hit.point + hit.normal * 0.3
    self.marker.transform.worldRotation = Math.Quaternion.FromTo(V.Up, hit.normal)
    self.markerMesh.color = if -self.thrust.body.velocity.y < self.landingPad.softSpeed then Safe else Unsafe
end

return Instruments
