Test.Case("a path is measured along its points", function()
    local world = Test.StartEmpty()
    local V = Math.Vector3
    local path = world:CreateEntity("Rail"):CreateComponent("Path", { smooth = false })
    path.points = { V(0, 0, 0), V(3, 0, 0), V(3, 0, 4) }
    Test.Near(path:GetLength(), 7)
    Test.Near(path:GetPoint(5), V(3, 0, 2))
end)
