-- One entity for each component that is named.
local world = Editor.OpenWorld("Worlds/Main")
for _, class in { ... } do
    world:CreateEntity("A " .. class):CreateComponent(class)
end
