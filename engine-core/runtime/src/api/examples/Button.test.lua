Test.Case("the arrows move the focus", function()
    local world = Test.StartEmpty()
    local menu = world:CreateEntity("Menu")
    menu:CreateComponent("Layout")
    local buttons = {}
    for _, name in { "Play", "Quit" } do
        local entity = world:CreateEntity(name, menu)
        entity:CreateComponent("Text", { text = name })
        buttons[name] = entity:CreateComponent("Button")
    end
    buttons.Play:Focus()
    Test.Tap("ArrowDown")
    Test.Equal(buttons.Quit:IsFocused(), true)
end)
