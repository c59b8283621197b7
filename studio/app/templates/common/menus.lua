-- The part of a game's build script that makes its menus. The rest calls `buildMenus`.

-- An entity with these components, each given as its class and its fields.
local function element(name, parent, ...)
    local made = parent.world:CreateEntity(name, parent)
    for _, component in { ... } do made:CreateComponent(component[1], component[2]) end
    return made
end

local function screen(world, name)
    local root = world:CreateEntity(name)
    root:CreateComponent("Rect", { stretch = "Both" })
    return root
end

-- Gives the roots of the title and the HUD, for the game to add to.
local function buildMenus(look)
    local hex, level = Math.Color.FromHex, Editor.OpenWorld("Worlds/Main")
    local title, hud = Editor.CreateWorld("Worlds/Title"), Editor.CreateWorld("Worlds/HUD")
    local pause, ending = Editor.CreateWorld("Worlds/Pause"), Editor.CreateWorld("Worlds/Ending")
    Editor.GetSettings().title, Editor.GetSettings().startWorld = look.title, title.settings

    local function label(name, parent, text, size, weight, color, align)
        return element(name, parent, { "Text", { text = text, size = size, weight = weight, color = color, align = align, shadow = 0 } })
    end

    local function music(entity)
        entity:CreateComponent("Sound", { sound = Editor.Asset("Sounds/Music"), looping = true, positional = false, volume = 0.6 })
    end

    local function makeType(path, original)
        local made = Editor.CreateType(path, original)
        original:Destroy()
        return made
    end

    local titleRoot = screen(title, "Menu")
    local Button = makeType("Types/Menu button", element("Menu button", titleRoot,
        { "Button", {
            color = look.face,
            hoverColor = look.hover,
            focusColor = look.focus,
            cornerRadius = look.radius,
            clickSound = Editor.Asset("Sounds/Menu choose"),
            focusSound = Editor.Asset("Sounds/Menu move"),
        } },
        { "Text", { text = "Button", size = 25, weight = 700, color = look.ink, shadow = 0, wrap = false } },
        { "Rect", { height = 54 } }))

    local function button(name, parent, action, destination)
        local made = parent.world:Spawn(Button, { name = name, parent = parent })
        made:GetComponent("Text").text = name
        if action then made:CreateComponent("MenuButton", { action = action, destination = destination }) end
        return made
    end

    local function firstButton(...)
        local made = button(...)
        local face, text = made:GetComponent("Button"), made:GetComponent("Text")
        face.autofocus, face.color, text.color = true, look.accent, look.onAccent
    end

    local row = element("Options", titleRoot, { "Layout", { direction = "Row" } })
    local volume, mode = button("Volume", row), button("Screen", row)
    for option, text in { [volume] = "Volume 100%", [mode] = "Full screen" } do
        local words, rect = option:GetComponent("Text"), option:GetComponent("Rect")
        words.text, words.size, rect.height, rect.width = text, 19, 46, 174
    end
    row:CreateComponent("OptionButtons", { volume = volume, screen = mode })
    local Options = makeType("Types/Options", row)

    -- The title

    local logo = element("Name", titleRoot, { "Text", look.logo }, { "Rect", { anchor = "Left", pivot = "BottomLeft", x = 96, y = 72 } })
    logo:GetComponent("Text").align = "Left"
    local column = element("Buttons", titleRoot, { "Layout" }, { "Rect", { anchor = "Left", pivot = "TopLeft", x = 96, y = 24, width = 360 } })
    firstButton("Play", column, "Open", level.settings)
    title:Spawn(Options, { name = "Options", parent = column })
    button("Quit", column, "Quit")
    local best = label("Best time", column, "Best time  0:00.0", 22, 700, look.overSky)
    label("Controls", titleRoot, look.controls, 18, 500, look.overSky, "Left")
        :CreateComponent("Rect", { anchor = "BottomLeft", x = 96, y = 36 })
    titleRoot:CreateComponent("Menu", { fade = 0 })
    titleRoot:CreateComponent("Title", { level = level.settings, best = best })
    music(title:CreateEntity("Music"))

    -- The HUD

    local hudRoot = screen(hud, "HUD")
    local corner = element("Corner", hudRoot, { "Layout", { direction = "Row", gap = 10 } }, { "Rect", { anchor = "TopRight", x = -24, y = -24 } })
    element("Clock", corner,
        { "Text", { text = "0:00.0", size = 26, weight = 700, shadow = 0, wrap = false } },
        { "Image", { color = look.glass, cornerRadius = look.radius } },
        { "Rect", { width = 132, height = 52 } },
        { "Clock" })
    local bars = element("Pause", corner,
        { "Button", { color = look.glass, cornerRadius = look.radius, focusable = false, clickSound = Editor.Asset("Sounds/Menu choose") } },
        { "Rect", { width = 52, height = 52 } },
        { "MenuButton", { action = "Pause" } })
    for _, x in { -6, 6 } do
        element("Bar", bars, { "Image", { cornerRadius = 2 } }, { "Rect", { x = x, width = 6, height = 20 } })
    end

    -- The pause menu and the ending

    local function panel(root, place)
        place.width = 432
        return element("Panel", root,
            { "Layout", { padding = 36 } },
            { "Image", { color = look.panel, cornerRadius = look.radius * 1.5, border = 2, borderColor = look.edge } },
            { "Rect", place })
    end

    local pauseRoot = screen(pause, "Menu")
    pauseRoot:GetComponent("Rect").modal = true
    pauseRoot:CreateComponent("Image", { color = hex("#0A122080") })
    pauseRoot:CreateComponent("Menu", { resumes = true })
    column = panel(pauseRoot, {})
    label("Heading", column, "Paused", 44, 800, look.heading):CreateComponent("Rect", { height = 68 })
    firstButton("Resume", column, "Resume")
    button("Restart", column, "Restart")
    pause:Spawn(Options, { name = "Options", parent = column })
    button("Title", column, "Open", title.settings):GetComponent("Text").text = "Back to the title"

    local endingRoot = screen(ending, "Menu")
    endingRoot:CreateComponent("Menu", { fade = 0.5 })
    column = panel(endingRoot, { anchor = "Left", x = 60 })
    local heading = label("Heading", column, look.won.heading, 40, 800, look.heading)
    local detail = label("Detail", column, look.won.detail, 21, 500, look.ink)
    local time = label("Time", column, "0:42.0  ·  A new best!", 26, 700, look.ink)
    element("Gap", column, { "Rect", { height = 4 } })
    firstButton("Play again", column, "Restart")
    button("Title", column, "Open", title.settings):GetComponent("Text").text = "Back to the title"
    button("Quit", column, "Quit")
    endingRoot:CreateComponent("Results", { heading = heading, detail = detail, time = time })

    local director = level:CreateEntity("Level")
    director:CreateComponent("Level", { hud = hud.settings, pauseMenu = pause.settings, ending = ending.settings })
    music(director)
    return titleRoot, hudRoot
end

