-- Play > Run tests runs each case in a game of its own, and so does `loam test`.

Test.Case("the start world runs for a second without an error", function()
    Test.Start()
    Test.Wait(1)
end)

Test.Case("a body falls", function()
    local world = Test.StartEmpty()
    local ball = world:CreateEntity("Ball")
    ball:CreateComponent("Collider", { shape = "Sphere" })
    local body = ball:CreateComponent("RigidBody")

    Test.Wait(1)
    Test.Near(body.velocity, world.settings.gravity, 0.5)
end)
