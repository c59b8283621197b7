Test.Case("only an enabled component is updated", function()
    local world = Test.StartEmpty()
    local egg = world:Spawn("Egg"):GetComponent("Egg")
    Test.Wait(1)
    egg.enabled = false
    Test.Wait(1)
    Test.Near(egg.age, 1)
end)
