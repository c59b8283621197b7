-- The best time for each level. Save keeps it for this player, from one run of the game to the next.
local BestTimes = {}

-- In seconds, or nil if the level was never won.
function BestTimes.Get(level)
    return Save.Get("best " .. level:GetName())
end

-- Keeps the time if it is the best so far, and tells whether it is.
function BestTimes.Offer(level, seconds)
    local best = BestTimes.Get(level)
    if best and best <= seconds then return false end
    Save.Set("best " .. level:GetName(), seconds)
    return true
end

-- As "1:05.3".
function BestTimes.Format(seconds)
    local tenths = math.floor(seconds * 10)
    return string.format("%d:%04.1f", math.floor(tenths / 600), tenths % 600 / 10)
end

return BestTimes
