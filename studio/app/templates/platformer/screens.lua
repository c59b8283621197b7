-- The last part of the build script: the menus, the HUD's coins, and the island behind the title.
local menu, hud = buildMenus({
    title = "Sprout's islands",
    logo = {
        text = "Sprout's\nislands",
        size = 96,
        weight = 900,
        lineSpacing = 0.82,
        color = hex("#FFF9EA"),
        outline = 6,
        outlineColor = hex("#1F4E6B"),
        shadow = 7,
        shadowColor = hex("#1F4E6B60"),
    },
    controls = "WASD or the left stick runs\nSpace or the south button jumps",
    won = { heading = "You made it!", detail = "You found 14 of 14 coins." },
    radius = 18,
    face = hex("#FFF6E3"),
    ink = hex("#1F4E6B"),
    accent = hex("#F2564B"),
    onAccent = hex("#FFFFFF"),
    hover = hex("#FFC83C38"),
    focus = hex("#1F4E6B"),
    panel = hex("#CDEEF5F5"),
    edge = hex("#FFFFFF"),
    heading = hex("#1F4E6B"),
    overSky = hex("#1F4E6B"),
    glass = hex("#173B52A8"),
})

local purse = element("Coins", hud,
    { "Image", { color = hex("#173B52A8"), cornerRadius = 18 } },
    { "Rect", { anchor = "TopLeft", x = 24, y = -24, width = 168, height = 52 } })
local disc = element("Coin", purse,
    { "Image", { color = hex("#FFD21F"), cornerRadius = 16, border = 3, borderColor = hex("#F0A30A") } },
    { "Rect", { anchor = "Left", x = 12, width = 32, height = 32 } })
element("Mark", disc, { "Image", { color = hex("#FFF6E3"), cornerRadius = 2 } }, { "Rect", { width = 11, height = 11, rotation = 45 } })
local count = element("Count", purse,
    { "Text", { text = "0 / 14", size = 26, weight = 700, shadow = 0, wrap = false } },
    { "Rect", { x = 20 } })
purse:CreateComponent("CoinCounter", { count = count })

world = menu.world
light(world)
local view = entity("Camera", nil, V(-2.3, 2, 7.4))
view.transform.eulerAngles = V(-7, 0, 0)
view:CreateComponent("Camera", { fieldOfView = 45 })

local backdrop = entity("Scenery")
local function put(name, x, y, z, scale)
    return world:Spawn(Editor.Asset("Types/" .. name), { parent = backdrop, position = V(x, y, z), scale = scale and V.One * scale })
end

local home = put("Island", 0.3, 0, -0.6):GetComponent("Island")
home.radius, home.cliff, home.flowers = 2.4, 0.5, 9
put("Cherry", 1.2, 0, -1.9, 0.85) put("Pine", -1, 0, -2.2, 0.6)
put("Island", 1, 5, -40) put("Pine", 0, 5, -40, 1.2) put("Pine", 2.5, 5, -39, 0.8)
put("Cloud", 9, -3, -18, 1.2) put("Cloud", -9, -19, -45, 1.4) put("Cloud", 22, 14, -55, 1.5)
local prize = put("Coin", 1.2, 0.7, 0.6, 0.7)
prize:GetComponent("Pickup").enabled = false

local sprout = world:Spawn(Editor.Asset("Models/Sprout"), { parent = backdrop, position = V(-0.3, 0, 0.7), eulerAngles = V(0, 150, 0) })
sprout.transform.scale = V.One * 1.35
sprout:GetComponent("Animator"):Play("Idle")
