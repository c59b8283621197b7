-- The engine and the landing. Play > Run tests runs each case in a game of its own.
local Flow = require("Flow")
local V = Math.Vector3

-- Starts from the title, drops the lander onto the pad from just above it, and gives the ending's heading.
local function land(speed)
    Test.Start()
    Test.Tap("Enter")
    local world = Test.WaitUntil(function() return Flow.level end).world
    local lander = world:Find("Lander")
    lander.transform.position = world:Find("Landing pad").transform.position + V(0, 0.3, 0)
    lander:GetComponent("RigidBody").velocity = V(0, -speed, 0)
    local ending = Test.WaitUntil(function() return Flow.menu end)
    return ending:Find("Heading"):GetComponent("Text").text
end

Test.Case("the engine lifts it until the fuel is gone", function()
    local lander = Test.Start("Worlds/Main"):Find("Lander")
    local thrust, body = lander:GetComponent("Thrust"), lander:GetComponent("RigidBody")
    thrust.fuel = 1
    Input.Simulate("jump", true)
    Test.WaitUntil(function() return thrust:GetFuelShare() == 0 end, 1.5)
    assert(body.velocity.y > 1, "it should be climbing")
    Test.Wait(0.3)
    Test.Equal(thrust:GetThrottle(), 0)
    Test.Equal(Game.Activate(Flow.level.hud):Find("Fuel"):GetComponent("Image").fill, 0)
end)

Test.Case("a soft landing delivers the cargo, and sets the best time", function()
    Test.Equal(land(1), "Cargo delivered!")
    Test.Equal(Save.Get("best Main"), Flow.level:GetSeconds())
end)

Test.Case("a hard landing is a crash, and sets no time", function()
    Test.Equal(land(3.5), "Crashed")
    Test.Equal(Save.Get("best Main"), nil)
end)
