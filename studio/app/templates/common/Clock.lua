-- Shows how long the level has run.
local Clock = { label = Inject("Text") }
Clock.Recipe = { "Text" }

local BestTimes, Flow = require("BestTimes"), require("Flow")

function Clock:OnUpdate()
    if Flow.level then self.label.text = BestTimes.Format(Flow.level:GetSeconds()) end
end

return Clock
