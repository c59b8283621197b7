-- The message that a pickup sends to whoever took it.
local Collect = {
    worth = Field.Integer(1),
    sound = Field.Asset("Sound"),
}

local Score = require("Score")

function Collect:Apply(from, to)
    Score.collected += self.worth
    if self.sound then
        -- The chime climbs as the last coin nears.
        to.world:PlaySound(self.sound, { pitch = 1 + 0.5 * Score.collected / math.max(Score.total, Score.collected) })
    end
end

return Collect
