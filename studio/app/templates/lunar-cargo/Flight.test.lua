-- The engine and the landing. Play > Run tests runs each case in a game of its own.
local V = Math.Vector3

-- Drops the lander onto the pad from just above it, and gives the verdict.
local function land(speed)
    local world = Test.Start()
    local lander = world:Find("Lander")
    lander.transform.position = world:Find("Landing pad").transform.position + V(0, 0.3, 0)
    lander:GetComponent("RigidBody").velocity = V(0, -speed, 0)
    return Test.WaitUntil(function() return Test.GetPrinted()[1] end)
end

Test.Case("the engine lifts it until the fuel is gone", function()
    local lander = Test.Start():Find("Lander")
    local thrust, body = lander:GetComponent("Thrust"), lander:GetComponent("RigidBody")
    thrust.fuel = 1
    Input.Simulate("jump", true)
    Test.WaitUntil(function() return thrust:GetFuelShare() == 0 end, 1.5)
    assert(body.velocity.y > 1, "it should be climbing")
    Test.Wait(0.3)
    Test.Equal(thrust:GetThrottle(), 0)
end)

Test.Case("a soft landing delivers the cargo", function()
    local verdict = land(1)
    assert(verdict:find("Cargo delivered"), verdict)
end)

Test.Case("a hard landing is a crash", function()
    local verdict = land(3.5)
    assert(verdict:find("Crashed"), verdict)
end)
