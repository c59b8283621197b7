-- The hull: it kicks up dust, breaks when it hits too hard, and starts the level again when the flight is over.
local Lander = {
    toughness = Field.Number(4, { min = 0 }),    -- The hardest knock that it survives, in metres a second
    cargo = Field.Entity(),                      -- Its children fly off in a crash
    puff = Field.Asset("Material"),
    crashSound = Field.Asset("Sound"),
    body = Inject("RigidBody"),
    thrust = Inject("Thrust"),
    _isOver = false,
}
Lander.Recipe = { "Thrust" }

local V, Color = Math.Vector3, Math.Color
local random = Math.Random(1)

function Lander:OnStart()
    Time.Every(0.05, function() self:RaiseDust() end)
end

function Lander:OnUpdate()
    local isStill = self.body.velocity:Length() < 0.05
    if self.transform.worldPosition.y < -100 then
        self:Crash("Lost beyond the mountains.")
    elseif isStill and self.transform.up.y < 0.5 then
        self:Crash("Tipped over.")
    elseif isStill and self.thrust:GetFuelShare() == 0 and not self._dry then
        -- The wait lets a pad finish judging a landing that was made on the last drop.
        self._dry = Time.After(3, function() self:Finish("Out of fuel.") end)
    end
end

function Lander:OnCollision(_, contact)
    if contact.speed > self.toughness then self:Crash(string.format("Crashed at %.1f m/s.", contact.speed)) end
end

-- Tells whether the flight was still under way.
function Lander:Finish(verdict)
    if self._isOver then return false end
    self._isOver, self.thrust.enabled = true, false
    print(verdict)
    Time.After(5, function()
        local level = self.world.settings
        Game.Destroy(self.world)
        Game.Activate(level)
    end)
    return true
end

function Lander:Crash(verdict)
    if not self:Finish(verdict) then return end
    if self.crashSound then self.world:PlaySound(self.crashSound, { volume = 3 }) end
    self:Burst(Color(1, 0.3, 0.05), Color(1, 0.85, 0.3))
    self.body.angularVelocity = random:Direction() * 70
    for _, crate in if self.cargo then self.cargo:GetChildren() else {} do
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

-- Throws puffs between two colours.
function Lander:Burst(from, to)
    for _ = 1, 50 do
        local velocity = (random:Direction() + V.Up * 0.7) * random:Number(2, 8)
        self:Puff(self.transform:PointToWorld(V(0, 2, 0)), velocity, from:Lerp(to, random:Number()), 1.1)
    end
end

function Lander:RaiseDust()
    if self.thrust:GetThrottle() < 0.5 then return end
    local hit = self.world:Raycast(self.transform:PointToWorld(V.Up), -self.transform.up, 16, { ignore = self.entity })
    if not hit then return end
    local outwards = (random:Direction() * V(1, 0, 1)):Normalized()
    self:Puff(hit.point + outwards, outwards * random:Number(5, 10) + V.Up, Color(0.75, 0.73, 0.7, 0.4), 0.9)
end

function Lander:Puff(position, velocity, color, size)
    local mesh = self.world:Spawn("Puff", { position = position, velocity = velocity }):GetComponent("Mesh")
    mesh.shape, mesh.material, mesh.color, mesh.size = "Sphere", self.puff, color, V.One * size
end

return Lander
