-- Builds the courtyard's level.
local world = Editor.OpenWorld("Worlds/Main")
local V = Math.Vector3

world.settings.sky = { top = Math.Color(0.31, 0.53, 0.81), horizon = Math.Color(0.93, 0.88, 0.8), ground = Math.Color(0.4, 0.5, 0.34) }

local function material(name, red, green, blue, fields)
    fields = fields or {}
    fields.color = Math.Color(red, green, blue)
    return Editor.CreateMaterial("Materials/" .. name, fields)
end

local grass = material("Grass", 0.44, 0.58, 0.32, { roughness = 1 })
local paving = material("Paving", 0.74, 0.67, 0.57)
local marble = material("Marble", 0.93, 0.9, 0.84)
local clay = material("Clay", 0.74, 0.42, 0.3)
local leaves = material("Leaves", 0.2, 0.42, 0.27, { roughness = 1 })
local wood = material("Wood", 0.42, 0.29, 0.2)
local water = material("Water", 0.25, 0.6, 0.72, { roughness = 0.15 })
local glow = material("Glow", 1, 0.85, 0.55, { emissive = Math.Color(1, 0.75, 0.4) })

local function entity(name, parent, position)
    local made = world:CreateEntity(name, parent)
    made.transform.position = position or V(0, 0, 0)
    return made
end

local function shape(name, parent, kind, position, size, surface)
    local made = entity(name, parent, position)
    made:CreateComponent("Mesh", { shape = kind, size = size, material = surface })
    return made
end

-- Makes a type of the entity, and puts more of it at each position.
local function repeated(first, positions)
    local type = Editor.CreateType("Types/" .. first:GetName(), first)
    for index, position in ipairs(positions) do
        world:Spawn(type, { name = first:GetName() .. " " .. index + 1, parent = first:GetParent(), position = position })
    end
end

local ground = entity("Ground")
shape("Lawn", ground, "Cube", V(0, -0.25, -1), V(26, 0.6, 24), grass)
shape("Paving", ground, "Cube", V(0, 0.05, 1.5), V(14, 0.1, 13), paving)

local temple = entity("Temple", nil, V(0, 0.1, -8.5))
shape("Terrace", temple, "Cube", V(0, 0.7, 0), V(14, 1.6, 7), paving)
shape("Hall", temple, "Cube", V(0, 3.1, -1.2), V(9, 3.2, 3.6), clay)
shape("Door", temple, "Cube", V(0, 2.7, 0.6), V(1.6, 2.4, 0.12), wood)
for _, side in ipairs({ -1, 1 }) do
    local roof = shape("Roof", temple, "Wedge", V(side * 2.9, 5.85, -0.1), V(6.2, 1.5, 5.8), clay)
    roof.transform.eulerAngles = V(0, side * 90, 0)
end
entity("Portico", temple, V(0, 1.5, 2.4)):CreateComponent("Colonnade", { columns = 6, spacing = 2, material = marble })
entity("Stairs", temple, V(0, 0, 6.2)):CreateComponent("Stairs", { width = 6, material = marble })

local walk = entity("West walk", nil, V(-6.2, 0.1, 2))
walk.transform.eulerAngles = V(0, 90, 0)
walk:CreateComponent("Colonnade", { material = marble })

local fountain = entity("Fountain", nil, V(0, 0.1, 3))
shape("Basin", fountain, "Cylinder", V(0, 0.2, 0), V(4, 0.4, 4), marble)
shape("Water", fountain, "Cylinder", V(0, 0.22, 0), V(3.5, 0.4, 3.5), water)
shape("Stem", fountain, "Cone", V(0, 1, 0), V(0.9, 1.3, 0.9), marble)
shape("Orb", fountain, "Sphere", V(0, 1.75, 0), V(0.8, 0.8, 0.8), clay)

local tree = entity("Tree", entity("Trees"), V(9.5, 0, -8))
shape("Trunk", tree, "Cylinder", V(0, 0.6, 0), V(0.4, 1.2, 0.4), wood)
shape("Lower boughs", tree, "Cone", V(0, 2.3, 0), V(2.6, 2.6, 2.6), leaves)
shape("Upper boughs", tree, "Cone", V(0, 3.6, 0), V(1.8, 2.2, 1.8), leaves)
repeated(tree, { V(10.5, 0, -3.5), V(-9.5, 0, -9), V(-10.5, 0, -3), V(-10, 0, 2.5), V(-10.5, 0, 7.5) })

local lamp = entity("Lamp", entity("Lamps"), V(4.2, 0.1, -2.5))
shape("Post", lamp, "Cylinder", V(0, 1, 0), V(0.12, 2, 0.12), wood)
shape("Globe", lamp, "Sphere", V(0, 2.15, 0), V(0.4, 0.4, 0.4), glow)
    :CreateComponent("Light", { color = Math.Color(1, 0.75, 0.45), intensity = 0.6, range = 6 })
repeated(lamp, { V(-4.2, 0.1, -2.5), V(5.8, 0.1, 6.8) })

local camera = entity("Camera", nil, V(13, 9, 17))
camera.transform:LookAt(V(0, 1.5, -1))
camera:CreateComponent("Camera", { fieldOfView = 45 })
