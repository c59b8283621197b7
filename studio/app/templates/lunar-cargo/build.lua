-- After the ground: the sky, the rocks, the pads and the lander.
local function light(lit)
    local settings = lit.settings
    settings.sky = { top = hex("#010208"), horizon = hex("#090D1C"), ground = hex("#07080C") }
    settings.sun = { color = hex("#FFF6E8"), intensity = 1.5, elevation = 21, azimuth = 72, shadows = true }
    settings.ambient = { color = hex("#A9BCF0"), intensity = 0.13 }
    settings.bloom = { enabled = true, intensity = 0.6 }
end

light(world)
world.settings.gravity = V(0, -1.62, 0)

local stone = material("Stone", "#8A8783", { roughness = 1 })
local foil = material("Foil", "#F0B33C", { roughness = 0.4, metallic = 0.3, emissive = hex("#3A2606") })
local paint = material("Paint", "#ECEDEF", { roughness = 0.5, emissive = hex("#23262E") })
local steel = material("Steel", "#565C68", { roughness = 0.6 })
local orange = material("Cargo", "#F2622E", { emissive = hex("#38120A") })
local glow = material("Glow", "#FFFFFF", { unlit = true })
local haze = material("Haze", "#FFFFFF", { unlit = true, alphaMode = "Blend" })

local function tinted(name, parent, kind, position, size, surface, color)
    local made = shape(name, parent, kind, position, size, surface)
    if color then made:GetComponent("Mesh").color = hex(color) end
    return made
end

local function turned(degrees, place)
    return Math.Quaternion.FromEuler(0, degrees, 0) * place
end

local heavens = entity("Heavens")
heavens:CreateComponent("Heavens")
heavens:SetLocked(true)

-- Rocks: an octahedron whose faces are split in four, with each corner pushed in or out.

local facets = {}
local function facet(...)
    for _, corner in { ... } do
        local way = corner:Normalized()
        table.insert(facets, way * (0.6 + 0.35 * math.noise(way.x * 1.7 + 0.3, way.y * 1.7 + 0.6, way.z * 1.7 + 0.2)))
    end
end
for quarter = 0, 3 do
    local east, north = turned(quarter * 90, V.Right), turned(quarter * 90, V.Forward)
    for _, face in { { east, north, V.Up }, { north, east, -V.Up } } do
        local a, b, c = unpack(face)
        facet(a, a + b, c + a) facet(b, b + c, a + b) facet(c, c + a, b + c) facet(a + b, b + c, c + a)
    end
end
local rocks = entity("Rocks")
local boulder = entity("Rock", rocks)
boulder:CreateComponent("Mesh", { material = stone }):SetGeometry({ positions = facets })
boulder:CreateComponent("Collider", { shape = "Convex" })
local Rock = Editor.CreateType("Types/Rock", boulder)
boulder:Destroy()
for number = 1, 420 do
    local reach = number % 3 == 0 and 220 or 110
    local place = V(random:Number(-reach, reach), 0, random:Number(-reach, reach) + 20)
    if isClear(place, 15) then
        local size = 0.6 + 4.5 * random:Number() ^ 5
        world:Spawn(Rock, {
            parent = rocks,
            position = place + V.Up * (terrain:GetHeight(place) + size * 0.12),
            eulerAngles = random:Direction() * 180,
            scale = V(1, random:Number(0.6, 1), random:Number(0.8, 1.3)) * size,
        })
    end
end

-- Pads

local function deck(name, place, radius, color)
    local pad = entity(name, nil, place + V(0, 0.4, 0))
    tinted("Deck", pad, "Cylinder", V(0, -0.4, 0), V(2 * radius, 0.8, 2 * radius), steel)
    pad:CreateComponent("Collider", { friction = 1 })
    for degrees = 0, 330, 30 do
        local light = tinted("Light", pad, "Cube", turned(degrees, V(0, 0, radius - 0.8)), V(radius / 4, 0.06, 0.4), glow, color)
        light.transform.eulerAngles = V(0, degrees, 0)
    end
    return pad
end

deck("Launch pad", Start, 7, "#FFB347")
local pad = deck("Landing pad", Goal, 12, "#4DFFA0")
pad:CreateComponent("LandingPad", { sound = Editor.Asset("Sounds/Delivered") })
pad:CreateComponent("Particles", {
    autoplay = false, rate = 70, radius = 11, spread = 12, speed = 9, gravity = V(0, -1.62, 0), drag = 0.4, lifetime = 3, form = "Spark",
    size = 0.9, blend = "Additive", brightness = 2.5, palette = { hex("#4DFFA0"), hex("#6FD6FF"), hex("#FFD98A") },
})
local signs = entity("Signs", nil, pad.transform.position)
tinted("Cross", signs, "Cube", V.Zero, V(9, 0.05, 1.2), paint)
tinted("Cross", signs, "Cube", V.Zero, V(1.2, 0.06, 9), paint)
tinted("Beacon", signs, "Cylinder", V(0, 46, 0), V(1.2, 80, 1.2), haze, "#4DFFA050")

local base = entity("Outpost", nil, Goal)
for _, dome in { { -19, -9, 10 }, { -8, -19, 7 }, { 18, -12, 8 } } do
    local x, z, size = unpack(dome)
    tinted("Dome", base, "Sphere", V(x, 0, z), V.One * size, paint):CreateComponent("Collider")
    tinted("Windows", base, "Cylinder", V(x, size * 0.14, z), V(0.975, 0.05, 0.975) * size, glow, "#FFD98A")
end
tinted("Mast", base, "Cylinder", V(10, 7, -19), V(0.4, 14, 0.4), paint):CreateComponent("Collider")
tinted("Lamp", base, "Sphere", V(10, 14, -19), V.One, glow, "#FF4A3D")

-- Effects

local explosion = entity("Explosion")
local function blast(name, fields)
    fields.rate, fields.looping, fields.shape = 0, false, "Sphere"
    entity(name, explosion):CreateComponent("Particles", fields)
end
blast("Smoke", {
    burst = 24, radius = 2, speed = 4, drag = 0.9, lifetime = 4, spin = 20, form = "Puff", size = 6, sizeOverLife = { 0.4, 1 },
    colorOverLife = { hex("#4A444000"), hex("#4A4440B0"), hex("#55525260"), hex("#55525200") },
})
blast("Fire", {
    burst = 36, radius = 1.5, speed = 9, drag = 2.5, lifetime = 1.2, spin = 60, form = "Puff", size = 4.5, sizeOverLife = { 0.5, 1, 0.8 },
    blend = "Additive", brightness = 1.6, colorOverLife = { hex("#FFE9A8"), hex("#FF7A1EC0"), hex("#7A140000") },
})
blast("Sparks", {
    burst = 90, speed = 17, gravity = V(0, -1.62, 0), lifetime = 2.4, size = 0.3, stretch = 0.05,
    blend = "Additive", brightness = 3, colorOverLife = { hex("#FFE9A8"), hex("#FF5A1E00") },
})
local Explosion = Editor.CreateType("Types/Explosion", explosion)
explosion:Destroy()

local dust = entity("Dust", nil, Start)
dust:CreateComponent("Particles", {
    autoplay = false, rate = 40, shape = "Ring", radius = 1.5, speed = 10, drag = 0.8, gravity = V(0, 0.8, 0), lifetime = 1.3, spin = 40,
    form = "Puff", size = 3, sizeOverLife = { 0.3, 1 }, colorOverLife = { hex("#D8CFC270"), hex("#B5B2AE00") },
})

-- What shows of the lander, here and on the title. Its origin is level with its feet.
local function dress(lander)
    local cargo, flame = entity("Cargo", lander), entity("Flame", lander, V(0, 0.9, 0))
    tinted("Stage", lander, "Cylinder", V(0, 2.2, 0), V(3.8, 1.4, 3.8), foil)
    tinted("Collar", lander, "Cylinder", V(0, 2.95, 0), V(4, 0.2, 4), steel)
    tinted("Cabin", lander, "Sphere", V(0, 3.8, 0), V(2.9, 2.6, 2.9), paint)
    tinted("Windows", lander, "Cylinder", V(0, 4.2, 0), V(2.84, 0.3, 2.84), glow, "#6FD6FF")
    tinted("Aerial", lander, "Cylinder", V(0.6, 5.5, 0), V(0.07, 1.3, 0.07), paint)
    tinted("Lamp", lander, "Sphere", V(0.6, 6.2, 0), V.One * 0.22, glow, "#FF4A3D")
    tinted("Nozzle", lander, "Cone", V(0, 1.4, 0), V(1.6, 1.2, 1.6), steel)
    for degrees = 0, 270, 90 do
        tinted("Crate", cargo, "Cube", turned(degrees, V(0, 2.2, 2.3)), V.One * 1.15, orange)
        local hip, foot = turned(degrees + 45, V(0, 2.7, 1.7)), turned(degrees + 45, V(0, 0.1, 3.8))
        for _, strut in { { hip, foot }, { hip * V(0.8, 0.6, 0.8), hip:Lerp(foot, 0.62) } } do
            local from, to = unpack(strut)
            local leg = tinted("Leg", lander, "Cylinder", (from + to) / 2, V(0.2, from:Distance(to), 0.2), paint)
            leg.transform.rotation = Math.Quaternion.FromTo(V.Up, from - to)
        end
        tinted("Foot", lander, "Cylinder", foot, V(1.1, 0.2, 1.1), foil)
    end
    tinted("Core", flame, "Cone", V(0, -1.4, 0), V(0.9, 2.8, 0.9), glow, "#FFF4D0").transform.eulerAngles = V(180, 0, 0)
    entity("Glow", flame, V(0, -0.5, 0)):CreateComponent("Light", { color = hex("#FFA050"), intensity = 2, range = 22 })
    local exhaust = entity("Exhaust", flame)
    exhaust.transform.eulerAngles = V(180, 0, 0)
    exhaust:CreateComponent("Particles", {
        rate = 130, space = "Local", radius = 0.25, spread = 7, speed = 13, lifetime = 0.45, size = 1.4, sizeOverLife = { 0.7, 1, 0.3 },
        blend = "Additive", brightness = 0.9, colorOverLife = { hex("#FFE2A8"), hex("#FF8A30A0"), hex("#C0300A00") },
    })
    return cargo, flame
end

local lander = entity("Lander", nil, Start + V(0, 0.4, 0))
local cargo, flame = dress(lander)
flame:SetActive(false)
lander:CreateComponent("RigidBody", { mass = 12000, damping = 0.12, angularDamping = 0.4 })
lander:CreateComponent("Thrust", { flame = flame })
lander:CreateComponent("Lander", { cargo = cargo, dust = dust, explosion = Explosion, crashSound = Editor.Asset("Sounds/Crash") })
lander:CreateComponent("Sound", { sound = Editor.Asset("Sounds/Engine"), looping = true, positional = false, volume = 0 })
lander:CreateComponent("Collider", { shape = "Box", size = V(3.4, 3, 3.4), center = V(0, 2.8, 0) })
for degrees = 45, 315, 90 do
    lander:CreateComponent("Collider", { shape = "Sphere", size = V.One * 0.8, center = turned(degrees, V(0, 0.4, 3.8)), friction = 1 })
end

local camera = entity("Camera", nil, Start + V(0, 8, 19))
camera:CreateComponent("Camera", { near = 0.5, far = 2000 })
camera:CreateComponent("ChaseCamera", { target = lander, ground = moon })
local marker = tinted("Ground marker", nil, "Cylinder", Start, V(2.4, 0.05, 2.4), haze)
marker:SetActive(false)
camera:CreateComponent("Instruments", { lander = lander, pad = pad, marker = marker })

