-- The ways between the title, the level and the pause menu, by mouse, keyboard and gamepad.
local Flow = require("Flow")

local function click(name)
    Test.Click(Flow.menu:Find(name))
    Test.Step(2)
end

local function tap(...)
    for _, control in { ... } do
        Test.Tap(control)
        Test.Step(2)
    end
end

Test.Case("the mouse starts the level, pauses it and goes back to the title", function()
    local title = Test.Start()
    click("Play")
    Test.Equal(title:IsValid(), false, "The title's validity")
    local level, hud = Flow.level.world, Game.Activate(Flow.level.hud)
    Test.Click(hud:Find("Pause"))
    Test.Step(2)
    click("Title")
    Test.Equal({ Flow.menu:GetName(), level:IsValid(), hud:IsValid() }, { "Title", false, false })
    Test.Click(Flow.menu:Find("Quit"))
    Test.WaitUntil(Test.HasQuit)
end)

Test.Case("Escape stops the clock until it is pressed again", function()
    Test.Start("Worlds/Main")
    tap("Escape")
    local seconds = Flow.level:GetSeconds()
    Test.Wait(1)
    Test.Equal(Flow.level:GetSeconds(), seconds)
    tap("Escape")
    Test.Wait(1)
    Test.Near(Flow.level:GetSeconds(), seconds + 1, 0.1)
end)

Test.Case("a gamepad starts the level, and restarts it from the pause menu", function()
    Test.Start()
    tap("PadSouth")
    local first = Flow.level.world
    tap("PadStart", "PadDown", "PadSouth")
    Test.Equal({ first:IsValid(), Flow.level.world:GetName(), Flow.menu }, { false, "Main" })
end)

Test.Case("the pause menu stays when it is played with no level behind it", function()
    local menu = Test.Start("Worlds/Pause")
    click("Resume")
    click("Restart")
    tap("Escape")
    Test.Equal(menu:IsValid(), true, "The menu's validity")
end)

Test.Case("the options are saved", function()
    Test.Start()
    click("Volume")
    click("Screen")
    Test.Equal({ Game.GetVolume(), Save.Get("volume"), Save.Get("fullScreen") }, { 0.75, 0.75, true })
    Test.Equal(Flow.menu:Find("Volume"):GetComponent("Text").text, "Volume 75%")
end)
