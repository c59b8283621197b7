-- The last part of the build script: the menus, the HUD's gauges, and the view behind the title.
local amber, dim, glass = hex("#FFB347"), hex("#A9B6D0"), hex("#0A0F1CC0")
local menu, hud = buildMenus({
    title = "Lunar cargo",
    logo = { text = "LUNAR\nCARGO", size = 100, weight = 800, lineSpacing = 0.82, color = hex("#F2F5FA"), shadow = 0 },
    controls = "Land gently under the green beacon\nSpace or the south button burns, WASD or the left stick leans",
    won = { heading = "Cargo delivered!", detail = "Touched down at 1.2 m/s, 0.8 m off,\nwith 40% of the fuel left." },
    radius = 6,
    face = hex("#222B40F0"),
    ink = hex("#E4EAF5"),
    accent = amber,
    onAccent = hex("#1C1404"),
    hover = hex("#FFFFFF24"),
    focus = hex("#FFFFFF"),
    panel = hex("#0A0F1CE8"),
    edge = hex("#39466499"),
    heading = hex("#4DFFA0"),
    overSky = hex("#E4EAF5"),
    glass = glass,
})

local gauges = element("Gauges", hud,
    { "Layout", { padding = 18, gap = 8 } },
    { "Image", { color = glass, cornerRadius = 6 } },
    { "Rect", { anchor = "TopLeft", x = 24, y = -24, width = 270 } })
local function gauge(name, ...)
    local row = element(name .. " row", gauges, { "Rect", { height = 28 } })
    element("Label", row, { "Text", { text = name:upper(), size = 14, weight = 600, color = dim, shadow = 0 } }, { "Rect", { anchor = "Left" } })
    return element(name, row, ...)
end
local function figure(name, text)
    return gauge(name, { "Text", { text = text, size = 22, weight = 700, shadow = 0, wrap = false } }, { "Rect", { anchor = "Right" } })
end
gauges:CreateComponent("Gauges", {
    fuel = gauge("Fuel",
        { "Image", { color = amber, emptyColor = hex("#FFFFFF24"), cornerRadius = 3 } },
        { "Rect", { anchor = "Right", width = 170, height = 12 } }),
    altitude = figure("Altitude", "0 m"),
    climb = figure("Climb", "↓ 0.0 m/s"),
    distance = figure("To the pad", "142 m"),
})

world = menu.world
light(world)
local view = entity("Camera", nil, V(0, 17, 60))
view:CreateComponent("Camera", { fieldOfView = 45, near = 0.5, far = 2000 })
view.transform.eulerAngles = V(7, 0, 0)
heavens = entity("Heavens")
heavens:CreateComponent("Heavens", { earth = V(0.06, 0.36, -1) })
heavens:SetLocked(true)

local plain = entity("Moon"):CreateComponent("Terrain", {
    cellsX = 128,
    cellsZ = 64,
    cellSize = 3,
    cliffAngle = 22,
    layer1 = { color = hex("#6F6D6C") },
    layer3 = { color = hex("#5F5C5A") },
})
plain.entity.transform.position = V(0, 0, -60)
plain:SetHeights(function(x, z) return height(x, z) + math.max(-z - 90, 0) * (0.16 + 0.2 * math.noise(x / 50, z / 50, 0.5)) end)

local flyer = entity("Lander", nil, V(7, 17.6, 38))
flyer.transform.eulerAngles = V(4, 25, 10)
flyer:CreateComponent("Spinner", { speed = 6, bob = 0.08 })
dress(flyer)
