-- Runs a level: it opens the HUD, keeps the time, pauses, and shows the ending.
local Level = {
    hud = Field.Asset("World", { required = true }),
    pauseMenu = Field.Asset("World", { required = true }),
    ending = Field.Asset("World", { required = true }),
    endingDelay = Field.Number(1.5, { min = 0, max = 60 }),   -- Seconds from the finish until the ending shows
    _seconds = 0,
}

local BestTimes, Flow, Options = require("BestTimes"), require("Flow"), require("Options")

function Level:OnStart()
    Flow.level = self
    Options.Restore()
    Game.Activate(self.hud)
end

function Level:OnUpdate(dt)
    if self._result then return end
    self._seconds += dt
    if Input.WasPressed("pause") then Flow.Pause() end
end

-- `result` has a heading and a detail, and isWon for a success. Tells whether the level was still under way.
function Level:Finish(result)
    if self._result then return false end
    self._result = result
    result.isRecord = result.isWon and BestTimes.Offer(self.world.settings, self._seconds)
    print(result.heading, result.detail)
    Game.Destroy(self.hud)
    Time.After(self.endingDelay, function() Game.Activate(self.ending) end)
    return true
end

function Level:Close()
    Game.Destroy(self.hud)
    Game.Destroy(self.world)
end

function Level:GetSeconds()
    return self._seconds
end

function Level:GetResult()
    return self._result
end

return Level
