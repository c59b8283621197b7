-- A button that leads from one state of the game to another.
local MenuButton = {
    action = Field.Enum("Open", { "Open", "Pause", "Resume", "Restart", "Quit" }),
    destination = Field.Asset("World"),   -- What Open opens
}
MenuButton.Recipe = { "Button" }

local Flow = require("Flow")

-- The mouse, the keyboard and a gamepad all end up here.
function MenuButton:OnClick()
    if self.action == "Open" then
        Flow.GoTo(self.destination)
    elseif self.action == "Pause" then
        Flow.Pause()
    elseif self.action == "Resume" then
        Flow.Resume()
    elseif self.action == "Restart" then
        Flow.Restart()
    else
        Game.Quit()
    end
end

return MenuButton
