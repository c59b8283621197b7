-- Dust or fire that flies off, shrinks and vanishes. Lander spawns these.
local Puff = {
    velocity = Math.Vector3.Zero,
    lifetime = Field.Number(1.4, { min = 0 }),   -- Seconds
    _age = 0,
}
Puff.Recipe = { "Mesh" }

function Puff:OnUpdate(dt)
    self._age += dt
    if self._age >= self.lifetime then return self.entity:Destroy() end
    self.transform.position += self.velocity * dt
    self.transform.scale = Math.Vector3.One * (1 - self._age / self.lifetime)
end

return Puff
