local function column(names, fields, rect)
    local holder = ui("menu", { Layout = {}, Rect = rect or {} })
    holder:CreateComponent("Menu")
    for index, name in names do
        ui(name, { Button = index == 1 and fields or {}, Text = { text = name } }, holder)
    end
    return holder
end

local function focused()
    return UI.GetFocus() and UI.GetFocus():GetName()
end

local function leads(controls, names)
    for index, control in controls do
        Test.Tap(control)
        Test.Equal(focused(), names[index], `after key {index}`)
    end
end

case("the first key takes the focus, and the others move it and wrap", function()
    column({ "a", "b", "c", "d" })
    world:Find("c"):GetComponent("Button").enabled = false
    Test.Equal(focused(), nil)
    leads({ "ArrowDown", "PadDown", "Tab", "ArrowDown", "ArrowUp", "ArrowLeft" }, { "a", "b", "d", "a", "d", "d" })
    Test.SetControl("LeftShift", true)
    leads({ "Tab", "Enter", "Space", "PadSouth" }, { "b", "b", "b", "b" })
    Test.Equal(Test.GetPrinted(), { "menu b", "menu b", "menu b" })
end)

case("the focus goes to the nearest button in line", function()
    for name, place in { a = V(0, 0, 0), b = V(500, 0, 0), c = V(150, -120, 0), d = V(0, -250, 0) } do
        ui(name, { Button = { autofocus = name == "a" }, Rect = { x = place.x, y = place.y, width = 60 } })
    end
    leads({ "ArrowDown", "ArrowRight", "ArrowUp" }, { "d", "c", "a" })
    world:Find("c"):Destroy()
    leads({ "ArrowRight" }, { "b" })
end)

case("a held stick repeats, but the system's repeats of a key do not count", function()
    column({ "a", "b", "c", "d", "e" }, { autofocus = true })
    Test.SetControl("PadLeftY", -0.7)
    Test.SetControl("PadLeftY", -0.55)
    Test.SetControl("PadLeftY", -1)
    Test.Step(20)
    Test.Equal(focused(), "b")
    Test.Step(12)
    Test.Equal(focused(), "d")
    Test.SetControl("PadLeftY", 0)
    Test.SetControl("ArrowUp", true)
    Test.SetControl("ArrowUp", true)
    Test.Equal(focused(), "c")
end)

case("a game keeps its keys from a button in a corner, and loses them to a focused one", function()
    local hero = world:Spawn("Hero"):GetComponent("Hero")
    column({ "a", "b" })
    Test.Step()
    leads({ "ArrowUp", "Tab", "Space" }, {})
    Test.Equal({ hero.jumps, hero.walked }, { 1, 1 })
    world:Find("a"):GetComponent("Button"):Focus()
    leads({ "ArrowUp", "Space" }, { "b", "b" })
    Test.Equal({ hero.jumps, hero.walked }, { 1, 1 })
    UI.ClearFocus()
    Test.Tap("Space")
    Test.Equal(hero.jumps, 2)
end)

case("a key that was down before the menu opened presses nothing", function()
    Test.SetControl("Space", true)
    Test.Step()
    column({ "a" }, { autofocus = true })
    Test.SetControl("Space", true)
    Test.SetControl("Space", false)
    Test.Step()
    Test.Equal({ Test.GetPrinted(), Input.IsDown("jump") }, { {}, false })
end)

case("a dialog borrows the focus, and the mouse moves it", function()
    column({ "a", "b" }, { autofocus = true })
    Test.Click("b")
    local dialog = column({ "yes", "no" }, { autofocus = true }, { modal = true, x = 300 })
    leads({ "ArrowLeft", "Tab", "Tab" }, { "yes", "no", "yes" })
    dialog:Destroy()
    Test.Equal(focused(), "b")
    UI.GetFocus():GetComponent("Button").enabled = false
    Test.Equal(focused(), "a")
end)

case("the key that opens or closes a menu acts once", function()
    local level, menu = Test.Asset("Worlds/Main"), Test.Asset("Worlds/Menu")
    local opener = world:Spawn("Switch", { other = menu }):GetComponent("Switch")
    local closer = Game.Activate(menu):Spawn("Switch", { other = level }):GetComponent("Switch")
    Game.Pause(menu)
    Test.Tap("Escape")
    Test.Equal({ opener.turns, closer.turns, Game.IsPaused(level) }, { 1, 0, true })
    Test.Tap("Escape")
    Test.Equal({ opener.turns, closer.turns, Game.IsPaused(level) }, { 1, 1, false })
end)

case("a button that is focused behind a dialog waits for it to close", function()
    column({ "a", "b" }, { autofocus = true })
    Test.Equal(focused(), "a")
    local dialog = column({ "yes", "no" }, { autofocus = true }, { modal = true })
    world:Find("b"):GetComponent("Button"):Focus()
    Test.Equal(focused(), "yes")
    dialog:Destroy()
    Test.Equal(focused(), "b")
end)

case("a list of thousands is built, focused and cleared", function()
    local list = ui("list", { Layout = {} })
    for index = 1, 3000 do
        ui(`b{index}`, { Button = { autofocus = true } }, list)
    end
    leads({ "ArrowUp", "Tab" }, { "b3000", "b1" })
    list:Destroy()
    Test.Equal(focused(), nil)
end)
