local world = Editor.OpenWorld("Worlds/Main")

local function cube(name, x, parent)
    local made = world:CreateEntity(name, parent)
    made.transform.position = Math.Vector3(x, 0.5, 0)
    made:CreateComponent("Mesh")
    return made
end

local crate = cube("Crate", -3)
cube("Sentry", 0):CreateComponent("Guard", { speed = 4, target = crate, waypoints = { crate } })
local gate = world:CreateEntity("Gate")
cube("Leaf", 3, gate):CreateComponent("Door")
Editor.CreateType("Types/Gate", gate)
Editor.CreateMaterial("Materials/Stone")
