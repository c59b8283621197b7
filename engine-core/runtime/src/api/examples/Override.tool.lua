local world = Editor.CreateWorld("Worlds/Override")
local body = assert(world:Spawn(Editor.Asset("Types/Crate")):GetComponent("RigidBody"))
body.mass = 5
local override = Editor.GetOverrides(body)[1]
assert(override.entity == body.entity and override.orphaned == false and override.description:find("mass"))
