local world = Editor.CreateWorld("Worlds/Face")
local faces = world:CreateEntity("Block"):CreateComponent("Brush"):GetFaces()
assert(#faces == 6 and #faces[1].corners == 4 and faces[1].normal:Length() == 1)
