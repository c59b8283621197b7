local world = Editor.CreateWorld("Worlds/Morph")
local face = world:CreateEntity("Face"):CreateComponent("Morph", { targets = { { name = "smile" } } })
face:SetWeight("smile", 0.5)
assert(face:GetWeight("smile") == 0.5)
