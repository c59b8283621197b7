-- Fills in the ending with how the level went.
local Results = {
    heading = Field.Entity({ required = true }),
    detail = Field.Entity({ required = true }),
    time = Field.Entity({ required = true }),
    lostColor = Math.Color(1, 0.42, 0.35),   -- The heading's, after a failure
    headingText = Inject("Text", { from = "heading" }),
    detailText = Inject("Text", { from = "detail" }),
    timeText = Inject("Text", { from = "time" }),
}

local BestTimes, Flow = require("BestTimes"), require("Flow")

function Results:OnStart()
    local level = Flow.level
    if not level then return end   -- This world is being played by itself
    local result, time = level:GetResult(), BestTimes.Format(level:GetSeconds())
    self.headingText.text, self.detailText.text = result.heading, result.detail
    if result.isRecord then
        self.timeText.text = time .. "  ·  A new best!"
    elseif result.isWon then
        self.timeText.text = time .. "  ·  Best " .. BestTimes.Format(BestTimes.Get(level.world.settings))
    else
        self.headingText.color = self.lostColor
        self.time:SetActive(false)
    end
end

return Results
