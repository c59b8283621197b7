-- Brings back a character or a body that has fallen off the level.
local Respawner = {
    depth = Field.Number(12, { min = 1, max = 100 }),   -- Metres below its home at which it is brought back
    sound = Field.Asset("Sound"),
    character = Inject("Character", { optional = true }),
    body = Inject("RigidBody", { optional = true }),
    _home = Math.Vector3.Zero,
}

function Respawner:OnStart()
    self:SetHome(self.transform.worldPosition)
end

function Respawner:SetHome(place)
    self._home = place
end

function Respawner:OnUpdate()
    if self.transform.worldPosition.y > self._home.y - self.depth then return end
    self.transform.worldPosition = self._home + Math.Vector3(0, 1.5, 0)
    local mover = self.character or self.body
    if mover then mover.velocity = Math.Vector3.Zero end
    if self.sound then self.world:PlaySound(self.sound) end
end

return Respawner
