-- How the hero moves. Play > Run tests runs each case in a game of its own.
local V = Math.Vector3

local function start()
    local hero = Test.Start("Worlds/Main"):Find("Hero")
    local character = hero:GetComponent("Character")
    Test.WaitUntil(function() return character.grounded end)
    return hero, character
end

-- Runs the game until the jump turns into a fall, lets go of the button, and tells how high that is.
local function peakOf(hero, character)
    Test.WaitUntil(function() return not character.grounded and character.velocity.y <= 0 end)
    Input.Simulate("jump", false)
    return hero.transform.position.y
end

Test.Case("W runs away from the camera, at its speed", function()
    local hero, character = start()
    Test.SetControl("W", true)
    Test.Wait(0.5)
    Test.Near(character.velocity, V.Forward * hero:GetComponent("Hero").speed, 0.1)
    Test.Equal(hero:GetComponent("Animator"):GetClipName(), "Run")
end)

Test.Case("a held jump reaches its height, and a tap is a hop", function()
    local hero, character = start()
    local height = hero:GetComponent("Hero").jumpHeight
    Input.Simulate("jump", true)
    Test.Near(peakOf(hero, character), height, 0.15)

    Test.WaitUntil(function() return character.grounded end)
    Test.Press("jump")
    local hop = peakOf(hero, character)
    assert(hop > 0.2 and hop < height / 2, "a tap should make a low hop")
end)

Test.Case("it cannot jump again in the air", function()
    local hero, character = start()
    Input.Simulate("jump", true)
    peakOf(hero, character)
    Test.Step()
    Test.Press("jump")
    assert(character.velocity.y < 0, "it should go on falling")
end)
