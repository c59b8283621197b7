Test.Case("a route ends where the floor does", function()
    local world, V = Test.StartEmpty(), Math.Vector3
    world:CreateEntity("Floor"):CreateComponent("Collider", { shape = "Box", size = V(20, 1, 20), center = V(0, -0.5, 0) })
    local route = world:FindPath(V(0, 0, 0), V(50, 0, 0))
    assert(route and not route.complete)
    Test.Near(route.length, 9.6, 0.3)
end)
