-- One of each thing that a pack stores in a way of its own. It follows a line that opens `world`.
local V, asset = Math.Vector3, Editor.Asset
local function add(name, class, values, position)
    local entity = world:CreateEntity(name)
    entity.transform.position = position or V.Zero
    entity:CreateComponent(class, values)
    return entity
end

world.settings.sky = { image = asset("Textures/dusk") }
world.settings.grading = { enabled = true, lookUp = asset("Textures/swap") }
world:Spawn(asset("Models/crate"), { name = "crate", position = V(-2.6, -1, 0) })
add("poster", "Sprite", { texture = asset("Textures/poster") }, V(0, -0.5, 0))
-- They stand still and never change, so the editor's still is every moment of the game.
add("sparks", "Particles", {
    texture = asset("Textures/spark"),
    shape = "Point",
    speed = 0,
    size = 1,
    sizeOverLife = { 1, 1 },
    colorOverLife = { Math.Color.White, Math.Color.White },
    randomness = { size = 0 },
    prewarm = true,
}, V(2, -0.5, 0))

asset("Fonts/Title").fallbacks = { asset("Fonts/Signs") }
add("title", "Text", { text = "Will 🚀", font = asset("Fonts/Title"), size = 200 }):CreateComponent("Rect", { anchor = "TopLeft" })
add("badge", "Image", { texture = asset("Textures/paint") }):CreateComponent("Rect", { anchor = "TopRight", width = 240, height = 240 })
