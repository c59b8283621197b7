-- Builds the platformer's materials, types and level. The route runs towards -Z, then turns to +X.
local function light(lit)
    local settings = lit.settings
    settings.sky = { top = hex("#3D8FE8"), horizon = hex("#D5F1FF"), ground = hex("#8CCBF5") }
    settings.sun = { color = hex("#FFF3DC"), intensity = 0.8, elevation = 52, azimuth = -40, shadows = true }
    settings.ambient = { fromSky = 0.25, color = hex("#F4F0F4"), intensity = 0.42 }
end

light(world)
world.settings.fog = { enabled = true, start = 20, density = 0.007, matchSky = false, color = hex("#B4E0FB"), skyCover = 0.1 }
world.settings.gravity = V(0, -24, 0)

local grass = material("Grass", "#7CC652")
local earth = material("Earth", "#E0A66C")
local rock = material("Rock", "#A893C4", { roughness = 1, emissive = hex("#40385C") })
local sand = material("Sand", "#F5E2AE")
local wood = material("Wood", "#A5683F")
local planks = material("Planks", "#EDB264")
local needles = material("Needles", "#2FA572")
local blossom = material("Blossom", "#FFA3C0", { roughness = 1, emissive = hex("#48222E") })
local coral = material("Coral", "#FF6F61")
local cream = material("Cream", "#FFF6E3", { roughness = 1, emissive = hex("#5C5648") })
local teal = material("Teal", "#2BB5C9")
local gold = material("Gold", "#FFD21F", { roughness = 0.35, emissive = hex("#967400") })
local vapour = material("Vapour", "#B8B8B8", { roughness = 1, emissive = hex("#C4CDDA") })
local paper = material("Paper", "#FFFFFF", { unlit = true })
local ghost = material("Ghost", "#FFFFFF70", { alphaMode = "Blend", unlit = true })
local shade = material("Shade", "#14283C60", { alphaMode = "Blend", unlit = true })

-- Adds a first component without its recipe, so that the fields worth tuning are at the top of the grid.
local function leadWith(owner, class, fields)
    local lead, animator = owner:CreateComponent(class, fields), owner:GetComponent("Animator")
    for _, component in owner:GetComponents() do
        if component ~= lead and component ~= animator then owner:RemoveComponent(component) end
    end
end

-- Makes a type of the entity, and gives a function that places one in the same group.
local function typeOf(original)
    local name, group, count = original:GetName(), original:GetParent(), 0
    local type = Editor.CreateType("Types/" .. name, original)
    original:Destroy()
    return function(x, y, z, scale, turn)
        count += 1
        return world:Spawn(type, {
            name = `{name} {count}`,
            parent = group,
            position = V(x, y, z),
            scale = scale and V.One * scale,
            eulerAngles = turn and V(0, turn, 0),
        })
    end
end

-- The fields of an emitter of golden glints.
local function glints(fields)
    fields.form, fields.sizeOverLife, fields.palette = "Spark", { 0.4, 1, 0.6, 0 }, { hex("#FFD21F"), hex("#FFFBE0") }
    fields.shape = fields.shape or "Sphere"
    return fields
end

-- The hero and the camera

local hero = world:Spawn(Editor.Asset("Models/Sprout"), { name = "Hero", position = V(0, 0, 3) })
local camera, animator = entity("Camera", nil, V(0, 4.07, 10.61)), hero:GetComponent("Animator")
animator:Play("Idle")
Editor.Asset("Models/Sprout/Jump (clip)").looping = false
Editor.Asset("Models/Sprout/Run (clip)").events = { { time = 0.2, name = "left foot" }, { time = 0.45, name = "right foot" } }
local shadow = shape("Shadow", hero, "Cylinder", V.Zero, V(0.7, 0.01, 0.7), shade)
shadow:SetActive(false)
leadWith(hero, "Hero", { camera = camera })
hero:CreateComponent("Character", { height = 1.1 })
hero:CreateComponent("Respawner", { sound = sound("Return") })
hero:CreateComponent("Particles", {
    rate = 0,
    shape = "Ring",
    radius = 0.2,
    speed = 1.6,
    drag = 4,
    gravity = V(0, 2, 0),
    lifetime = 0.5,
    form = "Puff",
    size = 0.45,
    sizeOverLife = { 0.5, 1 },
    colorOverLife = { hex("#FFFAEEC0"), hex("#FFFAEE00") },
})
hero:CreateComponent("Figure", {
    body = animator:GetJoint("root"),
    shadow = shadow,
    stepSound = sound("Step"),
    leapSound = sound("Leap"),
    landSound = sound("Land"),
})

camera.transform.eulerAngles = V(-18, 0, 0)
camera:CreateComponent("Camera", { fieldOfView = 55 })
camera:CreateComponent("OrbitCamera", { target = hero })

-- Types

local original = entity("Island", entity("Islands"))
original:CreateComponent("Island", { grass = grass, earth = earth, rock = rock, petals = paper })
local placeIsland, islands = typeOf(original), 0
local function island(name, x, y, z, radius, cliff)
    islands += 1
    local made = placeIsland(x, y, z)
    made:SetName(name)
    local fields = made:GetComponent("Island")
    fields.radius, fields.seed, fields.flowers = radius, islands, name == "Far island" and 0 or math.floor(radius * 1.2)
    if cliff then fields.cliff = cliff end
end

original = entity("Platform", entity("Platforms"))
leadWith(original, "Shuttle", { ghost = ghost })
original:CreateComponent("Mesh", { shape = "Cylinder", size = V(3.8, 0.4, 3.8), material = cream })
original:CreateComponent("Collider")
original:CreateComponent("RigidBody", { kind = "Kinematic" })
shape("Deck", original, "Cylinder", V(0, 0.01, 0), V(3.1, 0.4, 3.1), teal)
shape("Keel", original, "Cone", V(0, -0.6, 0), V(2.4, 0.8, 2.4), coral, V(180, 0, 0))
local platform = typeOf(original)

original = shape("Crate", entity("Crates"), "Cube", V.Zero, V.One * 1.2, wood)
for _, size in { V(1.22, 0.92, 0.92), V(0.92, 1.22, 0.92), V(0.92, 0.92, 1.22) } do
    shape("Panel", original, "Cube", V.Zero, size, planks)
end
for _, side in { -1, 1 } do
    shape("Brace", original, "Cube", V.Zero, V(1.4, 0.14, 1.24), wood, V(0, side < 0 and 90 or 0, 45))
end
original:CreateComponent("Collider", { layer = "Props" })
original:CreateComponent("RigidBody", { mass = 38, lockRotation = true, damping = 3.5 })
original:CreateComponent("Respawner")
local crate = typeOf(original)

original = entity("Sparkle")
original:CreateComponent("Particles", glints({
    rate = 0,
    burst = 14,
    looping = false,
    destroyWhenDone = true,
    speed = 5,
    drag = 4,
    lifetime = 0.6,
    size = 0.55,
}))
typeOf(original)

original = entity("Coin", entity("Coins"))
local spinning = entity("Looks", original)
spinning:CreateComponent("Spinner")
shape("Disc", spinning, "Cylinder", V.Zero, V(0.7, 0.1, 0.7), gold, V(90, 0, 0))
shape("Mark", spinning, "Cube", V.Zero, V(0.24, 0.24, 0.13), cream, V(0, 0, 45))
original:CreateComponent("Collider", { shape = "Sphere", size = V.One * 1.3, trigger = true })
original:CreateComponent("Pickup", { sound = sound("Coin"), effect = Editor.Asset("Types/Sparkle") })
local coin = typeOf(original)

original = entity("Checkpoint", entity("Checkpoints"))
shape("Pad", original, "Cylinder", V(0, 0.01, 0), V(1.8, 0.04, 1.8), sand)
shape("Pole", original, "Cylinder", V(-1.7, 1.25, 0), V(0.1, 2.5, 0.1), wood)
shape("Tip", original, "Cone", V(-1.7, 2.6, 0), V(0.24, 0.3, 0.24), gold)
local flag = shape("Flag", original, "Cone", V(-1.2, 0.7, 0), V(0.65, 0.95, 0.08), cream, V(0, 0, -90))
original:CreateComponent("Collider", { shape = "Box", size = V(7, 4, 4), center = V(0, 2, 0), trigger = true })
original:CreateComponent("Particles", glints({ rate = 0, shape = "Cone", radius = 0.9, speed = 4, drag = 1.5, lifetime = 1.1, size = 0.4 }))
original:CreateComponent("Checkpoint", { flag = flag, sound = sound("Checkpoint") })
local checkpoint = typeOf(original)

local scenery = entity("Scenery")
original = entity("Pine", scenery)
shape("Trunk", original, "Cylinder", V(0, 0.7, 0), V(0.45, 1.4, 0.45), wood):CreateComponent("Collider", { layer = "Props" })
for tier = 0, 2 do
    shape("Boughs", original, "Cone", V(0, 2.1 + tier * 0.8, 0), V(2.4, 1.7, 2.4) * (1 - tier * 0.2), needles)
end
local pine = typeOf(original)

original = entity("Cherry", scenery)
shape("Trunk", original, "Cylinder", V(0, 0.9, 0), V(0.4, 1.8, 0.4), wood):CreateComponent("Collider", { layer = "Props" })
shape("Crown", original, "Sphere", V(0, 2.6, 0), V(2.5, 2.1, 2.5), blossom):CreateComponent("Particles", {
    rate = 3,
    prewarm = true,
    shape = "Sphere",
    radius = 1.2,
    speed = 0.6,
    drag = 1,
    gravity = V(-0.5, -0.7, 0.2),
    lifetime = 4,
    spin = 150,
    form = "Square",
    size = 0.09,
    sizeOverLife = { 1, 1, 1, 0 },
    colorOverLife = { hex("#FFFFFF") },
    palette = { hex("#FF9BBB"), hex("#FFE1EA") },
})
shape("Tuft", original, "Sphere", V(0.9, 2.1, 0.5), V(1.5, 1.3, 1.5), blossom)
local cherry = typeOf(original)

original = entity("Cloud", scenery)
shape("Puff", original, "Sphere", V(0, 0.4, 0), V(4.4, 3, 4), vapour)
shape("Puff", original, "Sphere", V(0.6, -0.3, 0), V(8.5, 2, 4.4), vapour)
local cloud = typeOf(original)

-- The route

local paths = entity("Paths")

island("Meadow", 0, 0, 0, 8)
shape("Track", paths, "Cube", V(0, 0, -2), V(1.8, 0.03, 10), sand)
shape("Start", paths, "Cylinder", V(0, 0, 3), V(3, 0.04, 3), sand)
coin(0, 0.8, -1) coin(0, 0.8, -3.5) coin(0, 0.8, -6)
crate(3.6, 0.6, -1.5) coin(3.6, 3.2, -1.5)
pine(-5.8, 0, -3, 1.15) pine(-6.6, 0, 0.5, 0.85) pine(5.4, 0, -4.6) cherry(6.3, 0, 1.2, 1, 140) cherry(-3.9, 0, -5.6, 0.8)

island("First hop", -0.5, 0, -11.4, 2.1)
island("Second hop", 2, 0.5, -16.5, 2.1)
coin(-0.5, 0.8, -11.4) coin(2, 1.3, -16.5)

-- The cliff is too high for a jump, until the crate is pushed near it.
island("Orchard", 2, 1, -28, 8)
island("Cliff", 2, 3.4, -37.5, 5, 3.3)
checkpoint(2, 1, -22.5)
shape("Crate track", paths, "Cube", V(2, 1, -29), V(1.8, 0.03, 7.6), sand)
crate(2, 1.6, -26)
coin(2, 4.4, -32.2)
local hint = entity("Hint", paths, V(-0.8, 2.4, -32))
hint:CreateComponent("Canvas", { space = "World", facing = "Fixed", pointsPerMetre = 125 })
hint:CreateComponent("Image", { color = hex("#FFF6E3"), cornerRadius = 18, border = 6, borderColor = hex("#A5683F") })
hint:CreateComponent("Text", { text = "Too high?\nPush the crate.", size = 32, weight = 700, color = hex("#6B4023"), shadow = 0, drawing = "Mesh" })
hint:CreateComponent("Rect", { width = 280, height = 116 })
shape("Post", hint, "Cylinder", V(0, -0.93, 0), V(0.12, 0.94, 0.12), wood)
cherry(-3.6, 1, -26, 1.1) cherry(7.6, 1, -25.5, 1, 200) cherry(7.4, 1, -31, 0.85, 90)

island("Nook", -9.6, 1.6, -30, 2.4)
coin(-9.2, 2.4, -30) pine(-10.8, 1.6, -31, 0.7)

checkpoint(2, 3.4, -38)
pine(-1.6, 3.4, -39.5) pine(5.7, 3.4, -38.6, 0.8)
local ferry = platform(2, 3.2, -44.6)
ferry:SetName("Ferry")
ferry:GetComponent("Shuttle").travel = V(0, 0, -9)
coin(2, 4.2, -47.5) coin(2, 5.8, -50.5)

island("Landing", 2, 3.4, -60.2, 4.5)
checkpoint(2, 3.4, -59)
cherry(-1.4, 3.4, -61.5, 0.85, 180)
local steps = entity("Steps", paths, V(2, 3.4, -62.2))
for step = 1, 6 do
    shape("Step", steps, "Cube", V(0, step * 0.25 - 0.26, 0.2 - step * 0.6), V(2.8, 0.5, 0.9), step % 2 == 0 and cream or sand)
        :CreateComponent("Collider")
end
coin(2, 5, -64)

island("Terrace", 2, 4.9, -69, 3.2)
pine(0.2, 4.9, -70.6, 0.9) coin(2, 5.7, -69)
shape("Slope", paths, "Wedge", V(7.4, 5.89, -69), V(2.8, 2, 6), sand, V(0, -90, 0)):CreateComponent("Collider")
coin(7.4, 6.7, -69)

island("Lookout", 13.3, 6.9, -69, 3.2)
checkpoint(13.3, 6.9, -69, nil, -90)
local lift = platform(18.6, 6.7, -69)
lift:SetName("Lift")
lift:GetComponent("Shuttle").travel = V(5, 4, 0)
coin(21.1, 9.7, -69)

island("Summit", 31.7, 10.9, -69, 6)
cherry(34.5, 10.9, -73, 1.2) cherry(34.8, 10.9, -65.2, 1, 120) pine(29.5, 10.9, -73.6, 0.9)
local goal = entity("Goal", nil, V(32, 10.9, -69))
shape("Dais", goal, "Cylinder", V(0, 0.1, 0), V(4.4, 0.2, 4.4), cream):CreateComponent("Collider")
shape("Carpet", goal, "Cylinder", V(0, 0.11, 0), V(3.4, 0.2, 3.4), coral)
local star = entity("Star", goal, V(0, 2.8, 0))
star:CreateComponent("Spinner", { speed = 90, bob = 0.25 })
for point = 0, 4 do
    local angles = V(0, 0, point * 72)
    shape("Point", star, "Cone", Math.Quaternion.FromEuler(angles) * V(0, 0.7, 0), V(1, 1.2, 0.45), gold, angles)
end
shape("Heart", star, "Sphere", V.Zero, V(1.1, 1.1, 0.6), gold)
goal:CreateComponent("Collider", { shape = "Box", size = V(3, 4, 3), center = V(0, 2, 0), trigger = true })
goal:CreateComponent("Particles", {
    autoplay = false,
    rate = 0,
    burst = 70,
    duration = 0.7,
    radius = 1.5,
    spread = 32,
    speed = 13,
    drag = 1.8,
    gravity = V(0, -5, 0),
    lifetime = 3,
    spin = 400,
    form = "Square",
    size = 0.17,
    sizeOverLife = { 1, 1, 1, 1, 0 },
    colorOverLife = { hex("#FFFFFF") },
    palette = { hex("#FF5A66"), hex("#FFD940"), hex("#2BB5C9"), hex("#B073FF") },
})
star:CreateComponent("Particles", glints({ rate = 12, prewarm = true, radius = 1.4, speed = 0.4, lifetime = 1.2, size = 0.5 }))
goal:CreateComponent("Goal", { sound = sound("Fanfare") })

-- The distance

for _, far in { { -30, 4, -42, 5 }, { 27, -1, -28, 4 }, { -22, 10, -84, 6 }, { 62, 12, -52, 5 }, { 55, 5, -95, 6 } } do
    local x, y, z, radius = unpack(far)
    island("Far island", x, y, z, radius)
    pine(x - 1, y, z, 1.3) pine(x + 2, y, z + 1, 0.9)
end
cloud(-17, -5, -14, 1.3, 20) cloud(16, -6, -10, 1.2, 170) cloud(17, -3, -48, 1.4, -15) cloud(-16, -2, -56, 1.5, 190)
cloud(-58, 15, -85, 2.8, 30) cloud(8, 20, -125, 3.2) cloud(85, 20, -78, 3, 100) cloud(44, 1, -50, 1.6, 70)
cloud(-5, -4, 30, 2, 10)

