-- What the level, the HUD and the spellbook share on one client. Each is a world, and this module outlasts them.
local Screens = { _complaint = "", _complainedAt = -math.huge, _castAt = 0, _recharge = 0 }

function Screens.IsSpellbookOpen()
    return Screens._book ~= nil
end

-- The level goes on behind it, since it may be other players' too.
function Screens.ToggleSpellbook()
    if Screens._book then
        Game.Destroy(Screens._book)
        Screens._book = nil
    elseif Screens._spellbook then
        Screens._book = Game.Activate(Screens._spellbook)
    end
end

function Screens.Complain(reason)
    Screens._complaint, Screens._complainedAt = reason, Time.Now()
end

function Screens.GetComplaint()
    return Time.Now() - Screens._complainedAt < 2 and Screens._complaint or ""
end

function Screens.Recharge(seconds)
    Screens._castAt, Screens._recharge = Time.Now(), seconds
end

-- From 0, just after a spell, to 1.
function Screens.GetCharge()
    local passed = Time.Now() - Screens._castAt
    return passed >= Screens._recharge and 1 or passed / Screens._recharge
end

return Screens
