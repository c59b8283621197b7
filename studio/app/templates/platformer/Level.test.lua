-- Coins, checkpoints and the goal. A case moves the hero to the place that it is about.
local Flow, Score = require("Flow"), require("Score")
local V = Math.Vector3

local function visit(world, name)
    local place = world:Find(name).transform.worldPosition
    world:Find("Hero").transform.worldPosition = place + V(0, 0.3, 0)
    Test.Wait(0.3)
    return place
end

Test.Case("a coin counts once, and goes", function()
    local world = Test.Start("Worlds/Main")
    local coin = world:Find("Coin 1")
    visit(world, "Coin 1")
    Test.Equal(Score.collected, 1)
    Test.Equal(Game.Activate(Flow.level.hud):Find("Count"):GetComponent("Text").text, "1 / " .. Score.total)
    Test.Equal(coin:IsValid(), false, "The coin's validity")
end)

Test.Case("a fall ends at the last checkpoint", function()
    local world = Test.Start("Worlds/Main")
    local hero, home = world:Find("Hero"), visit(world, "Checkpoint 1")
    hero.transform.worldPosition = home + V(20, -10, 0)
    Test.Step(2)
    Test.WaitUntil(function() return hero:GetComponent("Character").grounded end)
    Test.Near(hero.transform.worldPosition, home, 0.1)
end)

Test.Case("from the title to the goal, and again", function()
    Test.Start()
    Test.Tap("Enter")
    local world = Test.WaitUntil(function() return Flow.level end).world
    visit(world, "Coin 1")
    visit(world, "Goal")
    Test.Equal(world:Find("Hero"):GetComponent("Animator"):GetClipName(), "Cheer")

    local ending = Test.WaitUntil(function() return Flow.menu end)
    Test.Equal(ending:Find("Detail"):GetComponent("Text").text, "You found 1 of " .. Score.total .. " coins.")
    Test.Equal(Save.Get("best Main"), Flow.level:GetSeconds())
    Test.Wait(0.5)
    Test.Tap("Enter")
    Test.WaitUntil(function() return not world:IsValid() end)
    Test.Equal({ Score.collected, Flow.level.world:GetName(), ending:IsValid() }, { 0, "Main", false })
end)
