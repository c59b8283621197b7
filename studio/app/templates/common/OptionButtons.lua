-- Two buttons that change the options and show them. A button with no OnClick of its own calls its parent's.
local OptionButtons = {
    volume = Field.Entity({ required = true }),
    screen = Field.Entity({ required = true }),
    volumeText = Inject("Text", { from = "volume" }),
    screenText = Inject("Text", { from = "screen" }),
}

local Options = require("Options")

function OptionButtons:OnClick(button)
    if button == self.volume then Options.StepVolume() end
    if button == self.screen then Options.ToggleFullScreen() end
end

function OptionButtons:OnUpdate()
    self.volumeText.text = string.format("Volume %.0f%%", Game.GetVolume() * 100)
    self.screenText.text = Game.IsFullScreen() and "Window" or "Full screen"
end

return OptionButtons
