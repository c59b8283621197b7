-- Shows the coins in the HUD, and swells for a moment at each new one.
local CoinCounter = {
    count = Field.Entity({ required = true }),
    label = Inject("Text", { from = "count" }),
    rect = Inject("Rect"),
    _shown = 0,
}

local Score = require("Score")

function CoinCounter:OnUpdate()
    self.label.text = string.format("%d / %d", Score.collected, Score.total)
    if Score.collected > self._shown then
        self.rect.scale = 1.25
        Time.Tween(self.rect, "scale", 1, 0.3, { ease = "Out" })
    end
    self._shown = Score.collected
end

return CoinCounter
