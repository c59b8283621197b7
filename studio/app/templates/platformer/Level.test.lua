-- Coins, checkpoints and the goal. A case moves the hero to the place that it is about.
local Score = require("Score")
local V = Math.Vector3

local function visit(world, name)
    local place = world:Find(name).transform.worldPosition
    world:Find("Hero").transform.worldPosition = place + V(0, 0.3, 0)
    Test.Wait(0.3)
    return place
end

Test.Case("a coin counts once, and goes", function()
    local world = Test.Start()
    local coin = world:Find("Coin 1")
    visit(world, "Coin 1")
    Test.Equal(Score.collected, 1)
    Test.Equal(coin:IsValid(), false, "The coin's validity")
end)

Test.Case("a fall ends at the last checkpoint", function()
    local world = Test.Start()
    local hero, home = world:Find("Hero"), visit(world, "Checkpoint 1")
    hero.transform.worldPosition = home + V(20, -10, 0)
    Test.Step(2)
    Test.WaitUntil(function() return hero:GetComponent("Character").grounded end)
    Test.Near(hero.transform.worldPosition, home, 0.1)
end)

Test.Case("the goal cheers, and starts the level again", function()
    local world = Test.Start()
    world:Find("Goal"):GetComponent("Goal").celebration = 1
    visit(world, "Coin 1")
    visit(world, "Goal")
    Test.WaitUntil(function() return world:Find("Hero"):GetComponent("Animator"):IsPlaying("Cheer") end)
    Test.WaitUntil(function() return not world:IsValid() end)
    Test.Equal(Score.collected, 0)
    Test.Equal(Test.HasQuit(), false)
end)
