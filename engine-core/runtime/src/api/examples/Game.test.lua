Test.Case("a level starts again as it was saved", function()
    local world = Test.Start("Worlds/Main")
    world:Find("Coin 1"):Destroy()
    local level = world.settings
    Game.Destroy(world)
    assert(Game.Activate(level):Find("Coin 1"))
end)
