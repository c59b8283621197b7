Test.Case("a character lands and walks", function()
    local world = Test.StartEmpty()
    world:CreateEntity("Floor"):CreateComponent("Collider", { shape = "Box", size = Math.Vector3(20, 1, 20) })
    local walker = world:CreateEntity("Walker")
    walker.transform.position = Math.Vector3(0, 1, 0)
    local character = walker:CreateComponent("Character")
    Test.WaitUntil(function() return character.grounded end)
    for _ = 1, 60 do
        character:Move(Math.Vector3(2, 0, 0))
        Test.Step()
    end
    Test.Near(walker.transform.position, Math.Vector3(2, 0.5, 0), 0.1)
end)
