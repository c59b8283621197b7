local world = Editor.CreateWorld("Worlds/Brush")
local V = Math.Vector3
local wall = world:CreateEntity("Wall"):CreateComponent("Brush")
wall:SetShape("Box", { size = V(4, 3, 1), center = V(0, 1.5, 0) })
wall:Cut(V(0, 1, 0), V(1, 2, 2))
assert(math.abs(wall:GetVolume() - 10) < 0.001)
