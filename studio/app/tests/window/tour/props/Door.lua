-- Swings open when it is used.
local Door = {}

Door.speed = 2

function Door:OnUpdate(dt)
    self._angle = (self._angle or 0) + self.speed * dt
end

return Door
