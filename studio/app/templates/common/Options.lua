-- The player's volume and full screen, which are saved as they change.
local Options = {}

local isRestored = false

-- Only the first call does anything, whichever world the game starts in.
function Options.Restore()
    if isRestored then return end
    isRestored = true
    Game.SetVolume(Save.Get("volume", 1))
    Game.SetFullScreen(Save.Get("fullScreen", Game.IsFullScreen()))
end

-- Down by a quarter, and from silence back to full.
function Options.StepVolume()
    local volume = Game.GetVolume() - 0.25
    if volume < 0 then volume = 1 end
    Game.SetVolume(volume)
    Save.Set("volume", volume)
end

function Options.ToggleFullScreen()
    local isOn = not Game.IsFullScreen()
    Game.SetFullScreen(isOn)
    Save.Set("fullScreen", isOn)
end

return Options
