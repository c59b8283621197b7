local world = Editor.CreateWorld("Worlds/Mesh")
local V = Math.Vector3
local sail = world:CreateEntity("Sail"):CreateComponent("Mesh")
sail:SetGeometry({ positions = { V(0, 0, 0), V(2, 0, 0), V(0, 3, 0) } })
sail:SetMaterial({ roughness = 0.25 })
assert(sail.mesh:GetKind() == "Mesh" and sail.material.roughness == 0.25)
