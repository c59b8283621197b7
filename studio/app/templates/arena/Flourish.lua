-- Short-lived effects. Each client makes its own, and the server never has them.
local Flourish = {}

local V = Math.Vector3

local function effect(world, name, position)
    local made = world:CreateEntity(name)
    made:CreateComponent("Network", { scope = "Client" })
    made.transform.position = position
    return made
end

local function sparks(entity, fields)
    fields.rate, fields.looping, fields.destroyWhenDone = 0, false, true
    fields.blend, fields.brightness, fields.sizeOverLife = "Additive", 1.5, { 1, 0.7, 0 }
    entity:CreateComponent("Particles", fields)
end

function Flourish.Bolt(world, from, to, color)
    local beam = effect(world, "Bolt", from:Lerp(to, 0.5))
    beam.transform:LookAt(to)
    local length = from:Distance(to)
    sparks(beam, { shape = "Box", boxSize = V(0.1, 0.1, length), burst = math.ceil(length * 14), speed = 0.5, spread = 180, lifetime = 0.45, size = 0.4, color = color })
    sparks(effect(world, "Impact", to), { shape = "Sphere", burst = 30, speed = 7, drag = 4, lifetime = 0.5, size = 0.5, form = "Spark", color = color })
end

-- A number that rises over a thing, and fades.
function Flourish.Number(world, place, text, color)
    local number = effect(world, "Number", place + V(math.random() - 0.5, 2.2, 0))
    number:CreateComponent("Canvas", { space = "World", onTop = true, pointsPerMetre = 50 })
    number:CreateComponent("Text", { text = tostring(text), size = 32, weight = 900, outline = 2, color = Math.Color.FromHex(color) })
    Time.Tween(number:CreateComponent("Rect"), "opacity", 0, 0.4, { delay = 0.4 })
    Time.Tween(number.transform, "position", number.transform.position + V(0, 1.3, 0), 0.8, { ease = "Out" })
    number:Send(number, "Destroy", {}, { after = 0.8 })
end

return Flourish
