-- The level and its rules. A test plays alone, as server and client at once.
local V = Math.Vector3

-- Starts with the wizard at a place, and only the named guard on duty.
local function start(place, onDuty)
    local world = Test.Start("Worlds/Main")
    for _, guard in world:FindAll("Guard") do guard:SetActive(guard:GetName() == onDuty) end
    Test.WaitUntil(Network.GetAvatar)
    local wizard = Network.GetAvatar()
    if place then wizard.transform.position = place end
    Test.Step(2)
    return world, wizard, wizard:GetComponent("Health")
end

local function walk(stick, seconds)
    Input.Simulate("move", stick)
    Test.Wait(seconds)
    Input.Simulate("move", V.Zero)
end

Test.Case("the gate bars the vault until the lever is pulled, and closes again", function()
    local world, wizard = start(V(0, 0, -8))
    Test.Press("use")
    walk(V.Up, 1)
    assert(wizard.transform.position.z > -10.6, "the gate should be shut")

    wizard.transform.position = world:Find("Lever").transform.position + V(1.5, 0, 0)
    Test.Press("use")
    Test.Wait(1.5)
    wizard.transform.position = V(0, 0, -8)
    walk(V.Up, 1.1)
    Test.Equal(world:Find("Gem"):GetParent(), wizard)
    Test.Wait(12)
    Test.Near(world:Find("Gate").transform.position.y, 0)
end)

Test.Case("three gems brought home win the match", function()
    local world, wizard = start()
    local home, vault = wizard.transform.position, world:Find("Gem").transform.position
    for gems = 1, 3 do
        for _, place in { vault, home } do
            wizard.transform.position = place
            Test.Step(3)
        end
        Test.Equal(wizard:GetComponent("Wizard").gems, gems % 3)
    end
    Test.Equal(world:Find("Referee"):GetComponent("Match").news, "Azure wins the match!")
end)

Test.Case("a guard walks its round, chases a wizard, and gives up at the sanctuary", function()
    local world, wizard, health = start(nil, "West guard")
    local guard = world:Find("West guard")
    local mind = guard:GetComponent("Guard")
    Test.WaitUntil(function() return guard.transform.position:Distance(world:Find("West guard 2").transform.position) < 1 end, 20)
    wizard.transform.position = guard.transform.position + V(0, 0, 5)
    Test.WaitUntil(function() return mind.mood == "Chase" end, 1)
    Test.WaitUntil(function() return health.points < 100 end, 4)
    wizard.transform.position = V(0, 0, 12)
    Test.WaitUntil(function() return mind.mood == "Patrol" end, 1)
end)

Test.Case("armour softens a blow but not fire, until its rule is switched off", function()
    local world, wizard = start(V(0, 0, 5))
    local guard = world:Find("Gate guard")
    local function loss(fields)
        local before = guard:GetComponent("Health").points
        wizard:Send(guard, "Damage", fields)
        Test.Step()
        return before - guard:GetComponent("Health").points
    end
    Test.Near(loss({ amount = 10 }), 6)
    Test.Near(loss({ amount = 10, isFire = true }), 10)
    world:SetRuleEnabled("Armour", false)
    Test.Near(loss({ amount = 10 }), 10)
end)

Test.Case("only the ghost can hurt a wizard in the sanctuary", function()
    local world, wizard, health = start(nil, "Ghost")
    world:Find("Gate guard"):Send(wizard, "Damage")
    Test.Step()
    Test.Equal(health.points, 100)
    world:Find("Ghost").transform.position = wizard.transform.position + V(5, 0, 0)
    Test.WaitUntil(function() return health.points < 100 end, 5)
end)

Test.Case("the fire pit burns for a time, and the fallen come back home", function()
    local _, wizard, health = start(V(0, 0, 2))
    walk(V.Up, 1.2)
    assert(wizard:HasComponent("Burning"), "it should be alight")
    Test.Wait(5)
    Test.Equal({ wizard:HasComponent("Burning"), health.points }, { false, 68 })
    health:Change(-68)
    Test.WaitUntil(function() return health.points == 100 end, 4)
    assert(wizard.transform.position.z > 9, "it should be in the sanctuary")
end)

Test.Case("whoever is thrown over the wall comes back", function()
    local _, wizard = start(V(60, 0, 0))
    Test.WaitUntil(function() return wizard:HasComponent("Fallen") end)
    Test.Wait(4)
    Test.Near(wizard.transform.position.y, 0, 0.2)
end)
