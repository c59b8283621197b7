-- Ends the level with a celebration. Its collider must be a trigger.
local Goal = {
    sound = Field.Asset("Sound"),
    confetti = Inject("Particles"),
}
Goal.Recipe = { "Collider", "Particles" }

local Flow, Score = require("Flow"), require("Score")

function Goal:OnStart()
    Score.Begin(self.world)
end

function Goal:OnEnter(other)
    local hero = other:GetComponent("Hero")
    if not hero then return end
    local detail = string.format("You found %d of %d coins.", Score.collected, Score.total)
    if not Flow.level:Finish({ isWon = true, heading = "You made it!", detail = detail }) then return end

    hero:Celebrate()
    self.confetti:Play()
    if self.sound then self.world:PlaySound(self.sound) end
end

return Goal
