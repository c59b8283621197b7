-- The hull: it kicks up dust, breaks when it hits too hard, and ends the flight.
local Lander = {
    toughness = Field.Number(4, { min = 0 }),    -- The hardest knock that it survives, in metres a second
    cargo = Field.Entity({ required = true }),   -- Its children fly off in a crash
    dust = Field.Entity({ required = true }),    -- An emitter, which is moved to where the exhaust meets the ground
    explosion = Field.Asset("Type"),
    crashSound = Field.Asset("Sound"),
    body = Inject("RigidBody"),
    thrust = Inject("Thrust"),
    cloud = Inject("Particles", { from = "dust" }),
}
Lander.Recipe = { "Thrust" }

local Flow = require("Flow")
local V = Math.Vector3
local random = Math.Random(1)

function Lander:OnUpdate()
    self:RaiseDust()
    local isStill = self.body.velocity:Length() < 0.05
    if self.transform.worldPosition.y < -100 then
        self:Crash("You flew beyond the mountains.")
    elseif isStill and self.transform.up.y < 0.5 then
        self:Crash("The lander tipped over.")
    elseif isStill and self.thrust:GetFuelShare() == 0 and not self._dry then
        -- The wait lets a pad finish judging a landing that was made on the last drop.
        self._dry = Time.After(3, function()
            self:Finish({ heading = "Out of fuel", detail = "The outpost will have to wait." })
        end)
    end
end

function Lander:OnCollision(_, contact)
    if contact.speed > self.toughness then self:Crash(string.format("You hit at %.1f m/s.", contact.speed)) end
end

-- Tells whether the flight was still under way.
function Lander:Finish(result)
    self.thrust.enabled = false
    return Flow.level:Finish(result)
end

function Lander:Crash(detail)
    if not self:Finish({ heading = "Crashed", detail = detail }) then return end
    if self.crashSound then self.world:PlaySound(self.crashSound) end
    if self.explosion then self.world:Spawn(self.explosion, { position = self.transform:PointToWorld(V(0, 2, 0)) }) end
    self.body.angularVelocity = random:Direction() * 70
    for _, crate in self.cargo:GetChildren() do
        crate:SetParent(nil)
        local outwards = (crate.transform.position - self.transform.worldPosition):Normalized()
        crate:CreateComponent("Collider")
        crate:CreateComponent("RigidBody", {
            mass = 200,
            startVelocity = outwards * 5,
            startAngularVelocity = random:Direction() * 200,
        })
    end
end

function Lander:RaiseDust()
    local hit = self.thrust:GetThrottle() > 0.5
        and self.world:Raycast(self.transform:PointToWorld(V.Up), -self.transform.up, 16, { ignore = self.entity })
    if not hit then return self.cloud:Stop() end
    self.dust.transform.worldPosition = hit.point + V.Up * 0.6
    self.cloud:Play()
end

return Lander
