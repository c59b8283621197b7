-- Shows the best time on the title screen, and loads the level while the player is looking at it.
local Title = {
    level = Field.Asset("World", { required = true }),
    best = Field.Entity({ required = true }),
    bestText = Inject("Text", { from = "best" }),
}

local BestTimes, Options = require("BestTimes"), require("Options")

function Title:OnStart()
    Options.Restore()
    Game.Preload(self.level)
    local best = BestTimes.Get(self.level)
    self.bestText.text = best and "Best time  " .. BestTimes.Format(best) or ""
end

return Title
