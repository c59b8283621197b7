-- What Stairs and Colonnade build. Play > Run tests runs each case in a game of its own.
local V = Math.Vector3

Test.Case("stairs climb by their rise", function()
    local steps = Test.StartEmpty():Spawn("Stairs", { steps = 4, rise = 0.5, tread = 1 }):GetChildren()
    Test.Equal(#steps, 4)
    for index, step in ipairs(steps) do
        local top = step.transform.position + V.Up * step:GetComponent("Mesh").size.y / 2
        Test.Near(top, V(0, index * 0.5, 0.5 - index))
    end
end)

Test.Case("a colonnade is centred, and its beam is optional", function()
    local world = Test.StartEmpty()
    local bare = world:Spawn("Colonnade", { columns = 3, spacing = 2, beam = false })
    Test.Equal(#bare:GetChildren(), 9, "A base, a shaft and a capital for each column")
    Test.Near(bare:Find("Cylinder").transform.position.x, -2)
    Test.Equal(#world:Spawn("Colonnade", { columns = 3 }):GetChildren(), 10)
end)

Test.Case("the courtyard has its stairs when it starts", function()
    local stairs = Test.Start():Find("Stairs")
    Test.Equal(#stairs:GetChildren(), stairs:GetComponent("Stairs").steps)
end)
