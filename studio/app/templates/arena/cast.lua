-- The second part of the build script: everything that has Health.

local function mortal(name, height, health, figure)
    local made = entity(name)
    made:AddTag("mortal")
    health.points = health.most
    made:CreateComponent("Health", health)
    figure.body, figure.hurtSound, figure.boltSound = entity("Body", made), sound("Hit"), sound("Bolt")
    figure.bar = entity("Health bar", made, V(0, height + 0.35, 0))
    figure.bar:CreateComponent("Canvas", { space = "World", onTop = true })
    figure.bar:CreateComponent("Image", { color = hex("#FF5560"), emptyColor = hex("#1B1530C0"), cornerRadius = 7 })
    figure.bar:CreateComponent("Rect", { width = 130, height = 15 })
    figure.flames = fire(entity("Flames", made, V(0, height * 0.4, 0)), 0.35, 30)
    figure.frost = entity("Frost", made, V(0, height / 2, 0))
    figure.frost:CreateComponent("Particles", { rate = 25, shape = "Sphere", radius = 0.7, speed = 0.2, lifetime = 0.8, form = "Spark", size = 0.5, color = hex("#9FE4FF") })
    for _, part in { figure.bar, figure.flames, figure.frost } do part:SetActive(false) end
    return made, figure.body, made:CreateComponent("Figure", figure)
end

local function eyes(body, height, forward, surface)
    for _, x in { -0.12, 0.12 } do shape("Eye", body, "Sphere", V(x, height, -forward), V(0.1, 0.14, 0.1), surface) end
end

local function makeGuard(owner, figure, fields)
    figure.alarm = sign(owner, V(0, 2.9, 0), "!", "#FF5560")
    figure.alarm:GetComponent("Text").size = 48
    figure.alarm:SetActive(false)
    owner:CreateComponent("NavAgent", { stoppingDistance = 0.3 })
    owner:CreateComponent("Guard", fields)
end

local wizard, body, figure = mortal("Wizard", 2.1, { most = 100, downTime = 3 }, {})
figure.robes = {
    shape("Robe", body, "Cone", V(0, 0.75, 0), V(1.05, 1.5, 1.05), cloth),
    shape("Brim", body, "Cylinder", V(0, 1.5, 0.04), V(0.95, 0.06, 0.95), cloth, V(12, 0, 0)),
    shape("Hat", body, "Cone", V(0, 1.86, 0.13), V(0.56, 0.75, 0.56), cloth, V(14, 0, 0)),
}
shape("Band", body, "Cylinder", V(0, 1.57, 0.06), V(0.55, 0.1, 0.55), gold, V(12, 0, 0))
shape("Head", body, "Sphere", V(0, 1.27, 0), V.One * 0.54, skin)
shape("Beard", body, "Cone", V(0, 0.92, -0.22), V(0.38, 0.5, 0.26), cloth, V(195, 0, 0))
eyes(body, 1.3, 0.24, iron)
shape("Staff", body, "Cylinder", V(0.56, 0.85, -0.2), V(0.08, 1.7, 0.08), wood)
shape("Orb", body, "Sphere", V(0.56, 1.8, -0.2), V.One * 0.28, holy)
wizard:CreateComponent("Character", { layer = "Folk" })
local function rune(name, kind, fields, field, min, max)
    return { name = name, message = { kind = kind, fields = fields }, ranges = { { field = field, min = min, max = max } } }
end
wizard:CreateComponent("Composer", {
    allowed = {
        rune("Scorch", "Damage", { amount = 15 }, "amount", 5, 20),
        rune("Ignite", "AddState", { state = Editor.Asset("Scripts/Burning"), seconds = 2 }, "seconds", 1, 4),
        rune("Frost", "AddState", { state = Editor.Asset("Scripts/Chilled"), seconds = 3 }, "seconds", 1, 4),
        rune("Shove", "Push", { away = 9, velocity = V(0, 6, 0) }, "away", 3, 15),
        rune("Mend", "Heal", { amount = 15 }, "amount", 5, 20),
    },
    maxNodes = 4,
    maxCost = 30,
    maxSeconds = 3,
    maxRepeats = 3,
    maxRadius = 4,
    tag = "mortal",
    fromClients = true,
    rate = 6,
})
wizard:CreateComponent("Wizard")
wizard:CreateComponent("Refusals")
Editor.GetSettings().multiplayer = { avatar = makeType(wizard) }

original, body, figure = mortal("Guard", 2, { most = 60, armour = 0.4, downTime = 10 }, {})
shape("Tunic", body, "Cylinder", V(0, 0.4, 0), V(0.8, 0.8, 0.7), crimson)
shape("Breastplate", body, "Sphere", V(0, 0.98, 0), V(1, 0.85, 0.8), steel)
shape("Helmet", body, "Capsule", V(0, 1.52, 0), V(0.56, 0.7, 0.56), steel)
shape("Visor", body, "Cube", V(0, 1.55, -0.22), V(0.38, 0.1, 0.16), iron)
shape("Plume", body, "Sphere", V(0, 1.9, 0.1), V(0.16, 0.4, 0.65), crimson)
shape("Shield", body, "Cylinder", V(-0.56, 0.85, -0.15), V(0.8, 0.1, 0.8), crimson, V(90, 55, 0))
figure.weapon = entity("Sword", body, V(0.58, 0.8, -0.15))
shape("Blade", figure.weapon, "Cube", V(0, 0.65, 0), V(0.07, 1.1, 0.18), steel)
shape("Hilt", figure.weapon, "Cube", V(0, 0.1, 0), V(0.12, 0.08, 0.42), gold)
original:CreateComponent("Character", { layer = "Folk" })
makeGuard(original, figure, {})
local Guard = makeType(original)

original, body, figure = mortal("Ghost", 2, { most = 40, downTime = 15 }, {})
shape("Head", body, "Sphere", V(0, 1.5, 0), V(1, 1, 1), mist)
shape("Tail", body, "Cone", V(0, 0.8, 0.15), V(0.95, 1.2, 0.95), mist, V(165, 0, 0))
    :CreateComponent("Particles", { rate = 10, shape = "Sphere", radius = 0.4, speed = 0.2, form = "Puff", size = 0.6, color = hex("#CFF3FF70") })
eyes(body, 1.62, 0.46, iron)
original:CreateComponent("Character", { layer = "Folk" })
makeGuard(original, figure, { runSpeed = 3.2, sight = 6, blow = 10 })
original:SetRuleEnabled("Sanctuary", false)
local Ghost = makeType(original)

local guards, posts = entity("Guards"), entity("Posts")
local function patrol(kind, name, ...)
    local round = {}
    for index, at in { ... } do round[index] = entity(`{name} {index}`, posts, at) end
    world:Spawn(kind, { name = name, parent = guards, position = select(-1, ...) }):GetComponent("Guard").round = round
end
patrol(Guard, "Gate guard", V(-5, 0, -7), V(5, 0, -7))
patrol(Guard, "West guard", V(-14.5, 0, -13), V(-7.5, 0, -12), V(-6.5, 0, 1), V(-14.5, 0, 1))
patrol(Guard, "East guard", V(14.5, 0, -12), V(14.5, 0, 8), V(4.5, 0, 1.5))
patrol(Ghost, "Ghost", V(13, 0, -14), V(8, 0, -3), V(12, 0, 13))

local burst = entity("Explosion")
burst:CreateComponent("Particles", {
    rate = 0, burst = 70, looping = false, destroyWhenDone = true, shape = "Sphere", radius = 0.5, speed = 13, drag = 4, lifetime = 0.7,
    form = "Puff", size = 1.7, blend = "Additive", brightness = 1.5, colorOverLife = { hex("#FFF0A8"), hex("#FF6A1FD0"), hex("#60101000") },
})
local Blast = Editor.SetGraph("Graphs/Blast", {
    description = "Throws back, hurts and sets alight everything mortal around its target.",
    nodes = {
        { kind = "Spawn", fields = { type = makeType(burst), offset = V(0, 0.6, 0) } },
        { kind = "PlaySound", fields = { sound = sound("Blast") } },
        { kind = "ForEach", fields = { radius = 4.5, tag = "mortal" } },
        { kind = "Push", to = "Current", fields = { away = 8, velocity = V(0, 6, 0) } },
        { kind = "Damage", to = "Current", fields = { amount = 35, isFire = true } },
        { kind = "AddState", to = "Current", fields = { state = Editor.Asset("Scripts/Burning"), seconds = 2 } },
    },
})

original, body = mortal("Keg", 1.1, { most = 15, downTime = 20 }, { topples = false })
shape("Staves", body, "Cylinder", V(0, 0.55, 0), V(0.9, 1.1, 0.9), wood)
for _, y in { 0.2, 0.9 } do shape("Hoop", body, "Cylinder", V(0, y, 0), V(0.96, 0.12, 0.96), iron) end
shape("Powder", body, "Cylinder", V(0, 1.1, 0), V(0.5, 0.04, 0.5), coals)
original:CreateComponent("Keg", { blast = Blast })
local Keg, kegs = makeType(original), entity("Kegs")
for _, at in { V(-5.5, 0, -1), V(5.8, 0, -1.5), V(-6, 0, -9.6), V(6, 0, -9.6), V(-16.9, 0, -2), V(16.9, 0, -2) } do
    world:Spawn(Keg, { parent = kegs, position = at })
end

shape("Dais", grounds, "Cylinder", V(0, 0.03, -14.8), V(3.4, 0.08, 3.4), crimson)
local gem
gem, body = mortal("Gem", 1.2, { most = 80, downTime = 2 }, { topples = false })
gem.transform.position = V(0, 0, -14.8)
local facets = entity("Facets", body, V(0, 0.8, 0))
facets:CreateComponent("Twirl")
shape("Crown", facets, "Cube", V.Zero, V.One * 0.6, jewel, V(35, 0, 45))
facets:CreateComponent("Particles", { rate = 8, prewarm = true, shape = "Sphere", radius = 0.7, speed = 0.3, form = "Spark", size = 0.45, color = hex("#FFB8F0") })
gem:CreateComponent("Gem", { goal = sanctuary, referee = referee })

Editor.BakeNavigation(world)

