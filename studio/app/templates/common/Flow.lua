-- Each state of the game is a world: the title, the level, its HUD, the pause menu and the ending.
-- This module outlasts them all, so it is how one reaches another.
--   Flow.level is the Level component while a level is open.
--   Flow.menu is the world of the menu while one is open.
local Flow = {}

-- Closes whatever is open, and opens another world.
function Flow.GoTo(destination)
    if Flow.menu then Game.Destroy(Flow.menu) end
    if Flow.level then Flow.level:Close() end
    Flow.level, Flow.menu = nil, nil
    Game.Activate(destination)
end

-- The HUD or a menu may be played by itself, to try its look.
local function hasLevel()
    if not Flow.level then print("This needs a level behind it. Play Worlds/Main to try it.") end
    return Flow.level ~= nil
end

function Flow.Restart()
    if hasLevel() then Flow.GoTo(Flow.level.world.settings) end
end

-- The level stays in the picture, behind the menu.
function Flow.Pause()
    if Flow.menu or not hasLevel() then return end
    Game.Pause(Flow.level.world)
    Flow.menu = Game.Activate(Flow.level.pauseMenu)
end

function Flow.Resume()
    if not Flow.menu or not hasLevel() then return end
    Game.Destroy(Flow.menu)
    Game.Activate(Flow.level.world)
    Flow.menu = nil
end

return Flow
