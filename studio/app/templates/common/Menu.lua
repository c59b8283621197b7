-- The root of a menu's world.
local Menu = {
    fade = Field.Number(0.2, { min = 0, max = 5 }),   -- Seconds that it takes to appear
    resumes = false,                                  -- Whether the pause button closes it
    rect = Inject("Rect"),
}
Menu.Recipe = { "Rect" }

local Flow = require("Flow")

function Menu:OnStart()
    Flow.menu = self.world
    if self.fade > 0 then
        self.rect.opacity = 0
        Time.Tween(self.rect, "opacity", 1, self.fade)
    end
end

function Menu:OnUpdate()
    if self.resumes and Input.WasPressed("pause") then Flow.Resume() end
end

return Menu
