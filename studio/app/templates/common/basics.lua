-- What every game's build script starts with.
local world = Editor.OpenWorld("Worlds/Main")
local V, hex = Math.Vector3, Math.Color.FromHex

local function material(name, color, fields)
    fields = fields or { roughness = 1 }
    fields.color = hex(color)
    return Editor.CreateMaterial("Materials/" .. name, fields)
end

local function sound(name)
    return Editor.Asset("Sounds/" .. name)
end

local function entity(name, parent, position)
    local made = world:CreateEntity(name, parent)
    made.transform.position = position or V.Zero
    return made
end

local function shape(name, parent, kind, position, size, surface, angles)
    local made = entity(name, parent, position)
    made:CreateComponent("Mesh", { shape = kind, size = size, material = surface })
    if angles then made.transform.eulerAngles = angles end
    return made
end
