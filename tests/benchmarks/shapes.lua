-- Fills Worlds/Main with one of the shapes that break editors.
local shape, size = ...
local count, world = tonumber(size), Editor.OpenWorld("Worlds/Main")

local function cube(name, position, parent)
    local made = world:CreateEntity(name, parent)
    made.transform.position = position
    made:CreateComponent("Mesh")
    return made
end

if shape == "siblings" then
    for index = 0, count - 1 do
        cube("e" .. index, Math.Vector3(index % 1000, 0, index // 1000) * 3)
    end
elseif shape == "chain" then
    local parent
    for index = 0, count - 1 do
        parent = cube("e" .. index, Math.Vector3(3, 0, 0), parent)
        parent:CreateComponent("Collider")
    end
else
    local outer
    for depth = 0, 32 do
        local root = cube("e" .. depth, Math.Vector3(0, 0, 0))
        if outer then
            world:Spawn(outer, { position = Math.Vector3(0, 2, 0) }):SetParent(root)
        end
        outer = Editor.CreateType("Types/t" .. depth, root)
    end
    for index = 1, count do
        world:Spawn(outer, { position = Math.Vector3(index % 32, 0, index // 32) * 3 })
    end
end
