-- Ends the level with a celebration, and starts the next. Its collider must be a trigger.
local Goal = {
    nextLevel = Field.Asset("World"),                       -- With none, this level starts again
    celebration = Field.Number(5, { min = 0, max = 60 }),   -- Seconds until then
    sound = Field.Asset("Sound"),
    burst = Inject("Burst"),
    _isReached = false,
}
Goal.Recipe = { "Collider", "Burst" }

local Score = require("Score")

function Goal:OnStart()
    Score.Begin(self.world)
    self._stopwatch = Time.Stopwatch()
end

function Goal:OnEnter(other)
    if self._isReached or not other:HasComponent("Hero") then return end
    self._isReached = true
    other:GetComponent("Hero"):Celebrate()
    local seconds = string.format("%.1f", self._stopwatch:Elapsed())
    print(`You made it in {seconds} seconds, with {Score.collected} of {Score.total} coins!`)
    if self.sound then self.world:PlaySound(self.sound) end

    -- Timers end with the component that set them, so the confetti stops with the level.
    self.burst:Throw()
    Time.Every(0.5, function() self.burst:Throw() end)
    Time.After(self.celebration, function() self:Leave() end)
end

function Goal:Leave()
    local level = self.nextLevel or self.world.settings
    Game.Destroy(self.world)
    Game.Activate(level)
end

return Goal
