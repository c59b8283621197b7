-- The part of the build script that makes the level, its rules and its wiring. The sanctuary is towards +Z, and the vault towards -Z.
local settings = world.settings
settings.sky = { top = hex("#191A3D"), horizon = hex("#6B4A78"), ground = hex("#17162B") }
settings.sun = { color = hex("#FFD2A6"), intensity = 0.72, elevation = 42, azimuth = -58, shadows = true }
settings.ambient = { fromSky = 0.2, color = hex("#9C9CFF"), intensity = 0.36 }
settings.gravity = V(0, -22, 0)

local function glowing(name, color)
    return material(name, color, { roughness = 0.4, emissive = hex(color), emissiveStrength = 0.9 })
end

local slab, stone, coping = material("Slab", "#C9A98A"), material("Stone", "#8D7F96"), material("Coping", "#BDB0BA")
local earth, moss, wood = material("Earth", "#4A4058"), material("Moss", "#3F7F62"), material("Wood", "#9A5A34")
local iron, steel = material("Iron", "#383A4C", { roughness = 0.6 }), material("Steel", "#C2CADB", { roughness = 0.45, metallic = 0.2 })
local cloth, crimson, skin = material("Cloth", "#FFFFFF"), material("Crimson", "#C8323F"), material("Skin", "#FFD3AE")
local gold = material("Gold", "#FFC63D", { roughness = 0.4, emissive = hex("#5A3C00") })
local coals, holy, jewel = glowing("Coals", "#FF5A1F"), glowing("Holy light", "#5FF2DC"), glowing("Jewel", "#FF4FD0")
local pool = material("Hallowed ground", "#2E8F98", { roughness = 1, emissive = hex("#0E3A44") })
local mist = material("Mist", "#CFF3FFB0", { alphaMode = "Blend", emissive = hex("#6FA9C4") })

local function solid(...)
    local made = shape(...)
    made:CreateComponent("Collider")
    return made
end

local function makeType(original, furnish)
    if furnish then furnish(original) end
    local made = Editor.CreateType("Types/" .. original:GetName(), original)
    original:Destroy()
    return made
end

local function fire(owner, radius, rate)
    owner:CreateComponent("Particles", {
        rate = rate, prewarm = true, radius = radius, spread = 8, speed = 1.6, gravity = V(0, 2, 0), lifetime = 0.7,
        form = "Puff", size = 0.75, sizeOverLife = { 0.6, 1, 0.2 }, blend = "Additive", brightness = 1.6,
        colorOverLife = { hex("#FFD76A"), hex("#FF6A1FD0"), hex("#C0201000") },
    })
    return owner
end

local function sign(parent, position, text, color)
    local made = entity("Sign", parent, position)
    made:CreateComponent("Canvas", { space = "World", pointsPerMetre = 55, onTop = true })
    made:CreateComponent("Text", { text = text, size = 26, weight = 800, outline = 2, outlineColor = hex("#1B1530"), color = hex(color), wrap = false })
    return made
end

-- The grounds

local grounds, random = entity("Grounds"), Math.Random(7)
shape("Moor", grounds, "Cube", V(0, -0.8, 0), V(120, 1, 120), earth)
solid("Floor", grounds, "Cube", V(0, -0.53, 0), V(38, 1, 38), earth)
local slabs = entity("Slabs", grounds)
for x = -16.5, 16.5, 3 do
    for z = -16.5, 16.5, 3 do
        local shade = 0.84 + ((x + z) % 6 == 0 and 0.08 or 0) + random:Number() * 0.08
        shape("Slab", slabs, "Cube", V(x, -0.05, z), V(2.9, 0.1, 2.9), slab):GetComponent("Mesh").color = Math.Color(shade, shade, shade)
    end
end

local walls = entity("Walls", grounds)
local function wall(x, z, width, depth, height)
    local made = solid("Wall", walls, "Cube", V(x, height / 2, z), V(width, height, depth), stone)
    shape("Coping", made, "Cube", V(0, height / 2, 0), V(width + 0.24, 0.22, depth + 0.24), coping)
end
wall(0, -18.5, 38, 1, 3.6) wall(-18.5, 0, 1, 35.7, 2.6) wall(18.5, 0, 1, 35.7, 2.6) wall(0, 18.5, 38, 1, 1.3)
wall(-4.5, -14.6, 1, 6.6, 2.4) wall(4.5, -14.6, 1, 6.6, 2.4) wall(-3.5, -10.6, 3, 1, 2.4) wall(3.5, -10.6, 3, 1, 2.4)
wall(-9.5, 4.5, 6, 0.9, 1.7) wall(9.5, 4.5, 6, 0.9, 1.7) wall(-10.5, -6, 0.9, 6, 1.7) wall(10.5, -6, 0.9, 6, 1.7)

local original = entity("Brazier")
solid("Column", original, "Cylinder", V(0, 1.1, 0), V(1, 2.2, 1), coping)
shape("Foot", original, "Cube", V(0, 0.15, 0), V(1.3, 0.3, 1.3), stone)
shape("Bowl", original, "Cone", V(0, 2.3, 0), V(1.4, 0.8, 1.4), iron, V(180, 0, 0))
fire(shape("Coals", original, "Sphere", V(0, 2.7, 0), V(1, 0.3, 1), coals), 0.25, 14)
local Brazier = makeType(original)
for _, at in { V(-2.7, 0, -9.4), V(2.7, 0, -9.4), V(-6.2, 0, 4.5), V(6.2, 0, 4.5), V(-16.8, 0, -16.8), V(16.8, 0, -16.8), V(-16.8, 0, 16.8), V(16.8, 0, 16.8) } do
    world:Spawn(Brazier, { parent = grounds, position = at })
end

original = entity("Banner")
shape("Cloth", original, "Cube", V(0, 2.1, 0), V(1.5, 2.4, 0.08), crimson)
shape("Crest", original, "Cube", V(0, 2.2, 0.05), V(0.6, 0.6, 0.06), gold, V(0, 0, 45))
local Banner = makeType(original)
for _, x in { -13, -8, 0, 8, 13 } do world:Spawn(Banner, { parent = grounds, position = V(x, 0, -17.9) }) end

original = entity("Fir")
for tier = 0, 2 do shape("Boughs", original, "Cone", V(0, 1.2 + tier * 1.1, 0), V(3.2, 2.4, 3.2) * (1 - tier * 0.22), moss) end
local Fir, forest = makeType(original), entity("Forest", grounds)
for along = -21, 21, 4.2 do
    for _, at in { V(-22, 0, along), V(22, 0, along), V(along, 0, -23) } do
        world:Spawn(Fir, { parent = forest, position = at + V(random:Number() * 2 - 1, -0.3, random:Number() * 2 - 1), scale = V.One * (0.9 + random:Number() * 0.6) })
    end
end

-- The fire pit sets alight whatever steps in, with no Lua. Its collider on the layer Hazard keeps the guards' paths out.
local pit = entity("Fire pit", nil, V(0, 0, -1.5))
shape("Rim", pit, "Cylinder", V(0, 0.04, 0), V(5, 0.12, 5), iron)
fire(shape("Coals", pit, "Cylinder", V(0, 0.06, 0), V(4.2, 0.12, 4.2), coals), 1.8, 70)
for index = 1, 14 do
    local angle, out = index * 2.4, 0.45 * math.sqrt(index)
    shape("Cinder", pit, "Sphere", V(math.cos(angle) * out, 0.12, math.sin(angle) * out), V(0.85, 0.3, 0.7), iron, V(0, index * 50, 0))
end
entity("Glow", pit, V(0, 2, 0)):CreateComponent("Light", { color = hex("#FF8A3D"), intensity = 2.2, range = 12 })
entity("Keep out", pit, V(0, 1, 0)):CreateComponent("Collider", { shape = "Box", size = V(3.8, 2, 3.8), layer = "Hazard", ignoredLayers = { "Folk", "Items" } })
pit:CreateComponent("Collider", { shape = "Sphere", size = V.One * 3.6, center = V(0, 0.5, 0), trigger = true })
pit:CreateComponent("Trigger", {
    when = "Enter",
    tag = "mortal",
    to = "Activator",
    message = { kind = "AddState", fields = { state = Editor.Asset("Scripts/Burning"), seconds = 4 } },
})

-- The rules. Each is a component, and the world's settings give their order.

local referee = entity("Referee")
referee:CreateComponent("Match", { fanfare = sound("Fanfare") })
referee:CreateComponent("Conduct")
referee:CreateComponent("Armour")
referee:CreateComponent("Network", { scope = "Always" })

local sanctuary = entity("Sanctuary", nil, V(0, 0, 12))
sanctuary:CreateComponent("Sanctuary")
shape("Ring", sanctuary, "Cylinder", V(0, 0.01, 0), V(8, 0.04, 8), holy)
shape("Ground", sanctuary, "Cylinder", V(0, 0.02, 0), V(7.7, 0.04, 7.7), pool)
for turn = 0, 45, 45 do
    for side = 0, 270, 90 do
        local angles = V(0, turn + side, 0)
        shape("Sigil", sanctuary, "Cube", Math.Quaternion.FromEuler(angles) * V(0, 0.03, 2.3), V(4.6, 0.04, 0.06), holy, angles)
    end
end
sanctuary:CreateComponent("Particles", {
    rate = 14, prewarm = true, shape = "Ring", radius = 3.9, speed = 0, gravity = V(0, 0.7, 0), lifetime = 2.2,
    form = "Spark", size = 0.3, blend = "Additive", color = hex("#7DFFE9"),
})
for _, at in { V(-1.2, 0, -1.2), V(1.2, 0, -1.2), V(-1.2, 0, 1.2), V(1.2, 0, 1.2) } do entity("Spawn", sanctuary, at):AddTag("spawn") end

for layer, rule in { "Sanctuary", "Conduct", "Armour" } do world:SetRuleLayer(rule, layer) end

-- The gate and its lever, which a Trigger and a graph join with no Lua

local gate = entity("Gate", nil, V(0, 0, -10.6))
for x = -1.75, 1.75, 0.5 do shape("Bar", gate, "Cylinder", V(x, 1.2, 0), V(0.16, 2.4, 0.16), iron) end
for _, y in { 0.6, 1.9 } do shape("Rail", gate, "Cube", V(0, y, 0), V(4, 0.2, 0.22), gold) end
gate:CreateComponent("Collider", { shape = "Box" })
gate:CreateComponent("RigidBody", { kind = "Kinematic" })

local OpenGate = Editor.SetGraph("Graphs/OpenGate", {
    description = "Throws the lever that it is sent to, lowers a gate for a time, and puts both back.",
    parameters = { { name = "gate", kind = "Entity" }, { name = "seconds", kind = "Number", default = 12, min = 0, max = 12 } },
    nodes = {
        { kind = "PlaySound", fields = { sound = sound("Lever") } },
        { kind = "Move", fields = { turn = V(0, 0, -70), seconds = 0.3 } },
        { kind = "Move", to = "$gate", fields = { by = V(0, -2.5, 0), seconds = 0.8 } },
        { kind = "Delay", bind = { seconds = "$seconds" } },
        { kind = "Move", fields = { turn = V(0, 0, 70), seconds = 0.3 } },
        { kind = "Move", to = "$gate", fields = { by = V(0, 2.5, 0), seconds = 0.8 } },
    },
})

original = entity("Lever")
solid("Base", original, "Cube", V(0, 0.3, 0), V(1.3, 0.6, 0.9), iron)
local handle = entity("Handle", original, V(0, 0.5, 0))
handle.transform.eulerAngles = V(0, 0, 35)
shape("Shaft", handle, "Cylinder", V(0, 0.6, 0), V(0.14, 1.3, 0.14), steel)
shape("Knob", handle, "Sphere", V(0, 1.3, 0), V.One * 0.42, gold)
sign(original, V(0, 2.6, 0), "E  Pull", "#FFD76A")
original:AddTag("usable")
local Lever = makeType(original)

-- The second is for whoever is shut in.
for name, at in { ["Lever"] = V(-14.5, 0, -7), ["Vault lever"] = V(2.9, 0, -16.8) } do
    local lever = world:Spawn(Lever, { name = name, position = at })
    local message = { kind = OpenGate, fields = { gate = gate } }
    lever:CreateComponent("Trigger", { when = "Use", cooldown = 13, target = lever:Find("Handle"), message = message })
end

