local Kinds = require("Kinds")

local Guard = {
    speed = Field.Number(2, { min = 0, max = 10, slider = true, step = 0.5 }),
    mood = Field.Enum("calm", { "calm", "angry" }),
    target = Field.Entity(),
    patrol = Field.Heading("Patrol"),
    waypoints = Field.List(Field.Entity()),
    rest = Kinds.Duration("1m30s"),
    hurry = Field.Button("Hurry"),
}

function Guard:Hurry()
    self.speed += 1
end

return Guard
