local function lies(entity, left, bottom, right, top)
    local bounds = UI.GetBounds(entity)
    Test.Near(bounds.min, V(left, bottom, 0), 0.01, entity:GetName())
    Test.Near(bounds.max, V(right, top, 0), 0.01, entity:GetName())
end

local function size(entity)
    local bounds = UI.GetBounds(entity)
    return bounds.max - bounds.min
end

local function box(width, height, parent, rect)
    rect = rect or {}
    rect.width, rect.height = width, height
    return ui("box", { Rect = rect, Image = {} }, parent)
end

case("a text alone is centred, and takes numbers", function()
    local entity = ui("t", { Text = { text = "Hi" } })
    local bounds, text = UI.GetBounds(entity), entity:GetComponent("Text")
    Test.Near(bounds.min, -bounds.max)
    assert(bounds.max.x > 5 and bounds.max.x < 30 and bounds.max.y > 10)
    for number, shown in { [12] = "12", [0.1 + 0.2] = "0.3", [-1e-9] = "0", [1234567.5] = "1234567.5" } do
        text.text = number
        Test.Equal(text.text, shown)
    end
    Test.Fails(function() text.text = {} end, "must be a string")
end)

case("anchors, pivots, margins and stretching", function()
    lies(box(100, 50, nil, { anchor = "TopLeft", x = 10, y = -20 }), -630, 290, -530, 340)
    lies(box(100, 50, nil, { anchor = "BottomRight", marginX = 8, marginY = 4 }), 532, -356, 632, -306)
    lies(box(100, 50, nil, { pivot = "Bottom" }), -50, 0, 50, 50)
    lies(box(0, 40, nil, { anchor = "Top", stretch = "Width", marginX = 40 }), -600, 320, 600, 360)
    lies(box(100, 50, nil, { rotation = 90, scale = 2, pivot = "Left" }), -50, 0, 50, 200)
    lies(box(10, 10, box(200, 100), { anchor = "Right" }), 90, -5, 100, 5)
end)

case("a column fits its children, and closes the gaps that they leave", function()
    local column = ui("column", { Layout = { gap = 10, padding = 5 } })
    local a, group = box(100, 20, column), world:CreateEntity("group", column)
    local b, c = box(0, 30, group), box(50, 20, column)
    box(500, 500, column, { floating = true })
    lies(column, -55, -50, 55, 50)
    lies(a, -50, 25, 50, 45)
    lies(b, -50, -15, 50, 15)
    lies(c, -25, -45, 25, -25)
    group:SetActive(false)
    Test.Equal(UI.GetBounds(b), nil)
    lies(c, -25, -25, 25, -5)
    a:Destroy()
    lies(column, -30, -15, 30, 15)
    c:SetParent(nil)
    lies(c, -25, -10, 25, 10)
    lies(column, -5, -5, 5, 5)
end)

case("a row shares out its spare room", function()
    local row = ui("row", { Layout = { direction = "Row", gap = 0, align = "End" }, Rect = { width = 600, height = 40 } })
    local a, b, c = box(100, 10, row), box(100, 10, row), box(100, 10, row)
    row:GetComponent("Layout").justify = "Spread"
    lies(b, -50, -20, 50, -10)
    lies(c, 200, -20, 300, -10)
    a:GetComponent("Rect").stretch, b:GetComponent("Rect").stretch = "Width", "Width"
    lies(b, -50, -20, 200, -10)
    a:GetComponent("Rect").width = 350
    lies(b, 50, -20, 200, -10)
end)

case("text wraps within its parent, and a panel grows around it", function()
    local panel = ui("panel", { Image = {}, Layout = { padding = 10 }, Rect = { width = 300 } })
    local words = ui("words", { Text = { text = "one" } }, panel)
    local line = size(words).y
    words:GetComponent("Text").text = string.rep("one two ", 10)
    assert(size(words).y >= line * 3)
    Test.Near(size(panel), size(words) + V(20, 20, 0))
    words:GetComponent("Text").wrap = false
    Test.Near(size(words).y, line)
end)

case("a picture has its own size, and keeps its proportions", function()
    local texture = Test.Asset("Textures/Panel")
    Test.Near(size(ui("a", { Image = { texture = texture } })), V(60, 30, 0))
    Test.Near(size(ui("b", { Image = { texture = texture }, Rect = { height = 90 } })), V(180, 90, 0))
    Test.Near(size(ui("c", { Image = { texture = texture, region = { x = 40 }, textureScale = 2 } })), V(40, 60, 0))
end)

case("a canvas has points of its own", function()
    local canvas = ui("canvas", { Canvas = { scaling = "Height", referenceHeight = 360 } })
    Test.Near(UI.GetScreenSize(canvas), V(640, 360, 0))
    lies(box(10, 10, canvas, { anchor = "TopRight" }), 310, 170, 320, 180)
end)

case("a point of the world has a place on the screen", function()
    Test.Equal(UI.WorldToScreen(V(0, 0, -1)), nil)
    world:CreateEntity("eye"):CreateComponent("Camera", { fieldOfView = 90 })
    Test.Near(UI.WorldToScreen(V(1, 2, -4)), V(90, 180, 4), 0.01)
    Test.Equal(UI.WorldToScreen(V(0, 0, 4)), nil)
end)

case("elements nested too deep are left out", function()
    local chain = {}
    for depth = 1, 2000 do
        chain[depth] = ui("link", { Layout = {} }, chain[depth - 1])
    end
    assert(UI.GetBounds(chain[64]) and not UI.GetBounds(chain[65]))
end)
