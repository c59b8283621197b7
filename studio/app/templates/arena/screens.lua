-- The last part of the build script: the HUD, the spellbook, and the camera that each client has for itself.

local function element(name, parent, ...)
    local made = parent.world:CreateEntity(name, parent)
    for _, component in { ... } do made:CreateComponent(component[1], component[2]) end
    return made
end

local function words(text, size, weight, color, align)
    return { "Text", { text = text, size = size, weight = weight, color = hex(color), align = align, shadow = 0, wrap = false } }
end

local function outlined(name, parent, size, color, place)
    local text = words("", size, 800, color)
    text[2].outline, text[2].outlineColor = 3, hex("#1B1530")
    return element(name, parent, text, { "Rect", place })
end

local function bar(name, parent, color, height)
    return element(name, parent, { "Image", { color = hex(color), emptyColor = hex("#FFFFFF24"), cornerRadius = height / 2 } }, { "Rect", { height = height } })
end

local function face(color)
    return { "Button", { color = hex(color), cornerRadius = 12, clickSound = sound("Menu choose"), focusSound = sound("Menu move") } }
end

local function screen(path, name)
    local root = Editor.CreateWorld(path):CreateEntity(name)
    root:CreateComponent("Rect", { stretch = "Both" })
    return root
end

-- The HUD

local hud, parts = screen("Worlds/HUD", "HUD"), {}
local function card(name, place)
    return element(name, hud, { "Layout", { padding = 14, gap = 8 } }, { "Image", { color = hex("#1B1530D0"), cornerRadius = 14 } }, { "Rect", place })
end

local panel = card("Vitals", { anchor = "TopLeft", x = 20, y = -20, width = 260 })
parts.name = element("Name", panel, words("Azure   100", 22, 800, "#FFFFFF", "Left"))
parts.health = bar("Health", panel, "#FF5560", 14)
parts.states = outlined("States", hud, 22, "#FFA53D", { anchor = "TopLeft", x = 32, y = -108 })

panel = card("Gems", { anchor = "TopRight", x = -20, y = -20, width = 200 })
element("Heading", panel, words("Gems brought home", 16, 700, "#FF9BE4", "Right"))
parts.scores = element("Scores", panel, words("Azure   0 / 3", 22, 800, "#FFFFFF", "Right"))

panel = card("Spell", { anchor = "Bottom", y = 20, width = 440 })
parts.spell = element("Runes", panel, words("Scorch  ›  Ignite", 22, 800, "#FFFFFF"))
parts.charge = bar("Charge", panel, "#5FF2DC", 8)

panel = card("Help", { anchor = "BottomLeft", x = 20, y = 20 })
element("Goal", panel, words("Pull the lever, and fetch the gem", 16, 700, "#FFD76A", "Left"))
element("Controls", panel, words("WASD walks  ·  Click or Space casts", 16, 500, "#D9D2F2", "Left"))
element("Spellbook", hud, face("#6A48D0"), words("Q  Spellbook", 20, 800, "#FFFFFF"), { "Rect", { anchor = "BottomRight", x = -20, y = 20, width = 180, height = 54 } })
    :GetComponent("Button").focusable = false
parts.news = outlined("News", hud, 34, "#FFD76A", { anchor = "Top", y = -28 })
parts.complaint = outlined("Complaint", hud, 22, "#FF8A92", { anchor = "Bottom", y = 108 })
hud:CreateComponent("Hud", parts)

-- The spellbook

local book = screen("Worlds/Spellbook", "Spellbook")
book:GetComponent("Rect").modal = true
book:CreateComponent("Image", { color = hex("#0B0818A0") })

local choiceType = makeType(element("Rune choice", book, face("#6B7590"), { "Rect", { width = 200, height = 74 } }), function(made)
    element("Name", made, words("Rune", 23, 800, "#FFFFFF"), { "Rect", { y = 13 } })
    element("Says", made, words("What it does", 16, 500, "#FFFFFF"), { "Rect", { y = -15 } })
end)

local slotType = makeType(element("Rune slot", book, { "Image", { color = hex("#120E24"), cornerRadius = 14, border = 3 } }, { "Rect", { width = 200, height = 136 } }), function(made)
    element("Empty", made, words("Empty", 18, 500, "#FFFFFF60"))
    local rune = element("Rune", made, { "Rect", { stretch = "Both" } })
    element("Name", rune, words("Rune", 24, 800, "#FFFFFF"), { "Rect", { y = 40 } })
    element("Power", rune, words("Power", 18, 500, "#D9D2F2"), { "Rect", { y = 9 } })
    for index, button in { { "Weaker", "−" }, { "Stronger", "+" }, { "Remove", "×" } } do
        element(button[1], rune, face("#3A3060"), words(button[2], 24, 700, "#FFFFFF"), { "Rect", { x = (index - 2) * 58, y = -35, width = 52, height = 40 } })
    end
end)

panel = element("Page", book,
    { "Layout", { padding = 30, gap = 14 } },
    { "Image", { color = hex("#241C44"), cornerRadius = 22, border = 2, borderColor = hex("#6A48D0") } },
    { "Rect", { width = 896 } })
element("Heading", panel, words("Spellbook", 38, 900, "#FFD76A", "Left"))
element("Hint", panel, words("Choose runes. They act from left to right, and a costly spell is slow to recharge.", 18, 500, "#D9D2F2", "Left"))
parts = { choiceType = choiceType, slotType = slotType }
parts.choices = element("Choices", panel, { "Layout" })
element("Subheading", panel, words("Your spell", 22, 800, "#FFFFFF", "Left"))
parts.slots = element("Slots", panel, { "Layout", { direction = "Row" } })
parts.cost = bar("Cost", panel, "#5FF2DC", 10)
local footer = element("Footer", panel, { "Layout", { direction = "Row" } })
parts.verdict = element("Verdict", footer, words("Choose a rune to begin", 18, 600, "#D9D2F2", "Left"), { "Rect", { stretch = "Width" } })
parts.verdict:GetComponent("Text").wrap = true
element("Quit", footer, face("#3A3060"), words("Quit game", 20, 700, "#FFFFFF"), { "Rect", { width = 140, height = 50 } })
element("Done", footer, face("#6A48D0"), words("Done", 20, 800, "#FFFFFF"), { "Rect", { width = 140, height = 50 } })
book:CreateComponent("Spellbook", parts)

-- The player

local client = entity("Client")
client:CreateComponent("Network", { scope = "Client" })
client:CreateComponent("Sound", { sound = sound("Music"), looping = true, positional = false, volume = 0.5 })
local marker = entity("Marker", client)
for turn = 45, 315, 90 do
    local angles = V(0, turn, 0)
    shape("Corner", marker, "Cube", Math.Quaternion.FromEuler(angles) * V(0, 0, 0.95), V(0.75, 0.04, 0.13), holy, angles)
end
marker:SetActive(false)
local camera = entity("Camera", client, V(0, 27, 27))
camera.transform.eulerAngles = V(-51, 0, 0)
camera:CreateComponent("Camera", { fieldOfView = 50 })
camera:CreateComponent("Player", { hud = hud.world.settings, spellbook = book.world.settings, marker = marker })

local project = Editor.GetSettings()
project.title = "Arena"
for _, action in { { "cast", "Space", "PadSouth" }, { "spellbook", "Q", "PadNorth" } } do
    table.insert(project.actions, { name = action[1], bindings = { { control = action[2] }, { control = action[3] } } })
end
