-- Spins on the spot, and bobs up and down.
local Spinner = {
    speed = 140,                                      -- Degrees a second
    bob = Field.Number(0.12, { min = 0, max = 2 }),   -- Metres up and down
    _home = Math.Vector3.Zero,
}

function Spinner:OnStart()
    self._home = self.transform.position
end

function Spinner:OnUpdate(dt)
    -- The phase depends on the place, so a row of these ripples.
    local phase = Time.Now() * 3 + self.transform.worldPosition.z
    self.transform.position = self._home + Math.Vector3(0, math.sin(phase) * self.bob, 0)
    self.transform:Rotate(Math.Vector3.Up, self.speed * dt)
end

return Spinner
