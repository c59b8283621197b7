Test.Case("a coroutine waits for a tween", function()
    local world = Test.StartEmpty()
    local lift, hasArrived = world:CreateEntity("Lift"), false
    Time.Run(function()
        Time.Wait(Time.Tween(lift.transform, "position", Math.Vector3(0, 4, 0), 2))
        hasArrived = true
    end)
    Test.Wait(1)
    Test.Near(lift.transform.position.y, 2, 0.05)
    Test.WaitUntil(function() return hasArrived end, 1.1)
end)
