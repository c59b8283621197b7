-- Composing a spell in the spellbook, and casting it.
local Screens = require("Screens")
local V = Math.Vector3

-- Starts with no guards about, and the wizard at a place.
local function start(place)
    local world = Test.Start("Worlds/Main")
    world:Find("Guards"):Destroy()
    Test.WaitUntil(Network.GetAvatar)
    if place then Network.GetAvatar().transform.position = place end
    Test.Step(2)
    return world, Network.GetAvatar()
end

-- Empties the spell, and clicks these buttons. The book stays open.
local function compose(...)
    Test.Tap("Q")
    Test.Step(2)
    local book = UI.GetFocus().world
    for _ = 1, 2 do Test.Click(book:Find("Slot 1"):Find("Remove")) end
    for _, name in { ... } do Test.Click(book:Find(name)) end
    return book:Find("Verdict"):GetComponent("Text")
end

local function dummy(world, place)
    local made = world:Spawn("Health", { position = place })
    made:AddTag("mortal")
    return made:GetComponent("Health")
end

local function cast()
    if Screens.IsSpellbookOpen() then Test.Click("Done") end
    Test.Step(2)
    Test.Press("cast")
    Test.Step(3)
end

Test.Case("a burst hits everything near its target, as hard as the player chose", function()
    local world = start(V(-14, 0, 13))
    local near, beside, far = dummy(world, V(-14, 0, 8)), dummy(world, V(-12, 0, 7)), dummy(world, V(-8, 0, 9))
    compose("Scorch", "Stronger", "Burst", "Frost")
    cast()
    Test.Equal({ near.points, beside.points, far.points }, { 80, 100, 100 })
    Test.Equal({ beside.entity:HasComponent("Chilled"), far.entity:HasComponent("Chilled") }, { true, false })
end)

Test.Case("a wall gives cover, also from a client that aims through it", function()
    local world, wizard = start(V(-9.5, 0, 7))
    local hidden = dummy(world, V(-9.5, 0, 2))
    wizard:Send(hidden.entity, require("Spell").Compose(wizard:GetComponent("Composer"), { { kind = "Scorch", power = 15 } }).message)
    Test.Step(3)
    Test.Equal({ hidden.points, Screens.GetComplaint() }, { 100, "Something is in the way" })

    local seen = dummy(world, V(-9.5, 0, 14))
    cast()
    assert(hidden.points == 100 and seen.points < 100)
end)

Test.Case("a spell that costs too much is refused, with the reason", function()
    local world = start(V(-14, 0, 13))
    local target = dummy(world, V(-14, 0, 8))
    local verdict = compose("Echo", "Burst", "Scorch")
    assert(string.find(verdict.text, "at most 30"), verdict.text)
    cast()
    Test.Equal(target.points, 100)
end)

Test.Case("a rule refuses harm from the sanctuary, and the player learns why", function()
    local world = start()
    local target = dummy(world, V(0, 0, 6))
    cast()
    Test.Equal({ target.points, Screens.GetComplaint() }, { 100, "No harm enters or leaves the sanctuary" })
end)

Test.Case("a keg is an item with health, whose blast is a graph", function()
    local world = start(V(-16, 0, 5))
    local bystander = dummy(world, V(-16, 0, -4))
    cast()
    Test.Equal({ bystander.points, bystander.entity:HasComponent("Burning") }, { 65, true })
end)
