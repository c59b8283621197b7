-- Walks from one waypoint to the next.
local Guard = {
    speed = Field.Number(2, { min = 0, max = 10, slider = true }),
    mood = Field.Enum("calm", { "calm", "angry" }),
    lookUpStrength = 0.5,
    target = Field.Entity(),
    patrol = Field.Heading("Patrol"),
    waypoints = Field.List(Field.Entity()),
    hurry = Field.Button("Hurry"),
}

function Guard:Hurry()
    self.speed += 1
end

function Guard:OnUpdate(dt)
    local step = self.speed * dt
    self._walked = step
end

return Guard
