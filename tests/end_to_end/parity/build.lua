-- Adds a world to the platformer template, for its model, and makes that the start.
local V = Math.Vector3
local annex = Editor.CreateWorld("Worlds/Annex")
local world = Editor.CreateWorld("Worlds/Trial")
Editor.GetSettings().startWorld = world.settings

local ground = world:CreateEntity("Ground"):CreateComponent("Terrain", { cellsX = 32, cellsZ = 32 })
ground:Raise(V.Zero, 8, 2)
local wall = world:CreateEntity("Wall")
wall.transform.position = V(20, 0, 0)
wall:CreateComponent("Brush"):SetShape("Box", { size = V(4, 3, 1), center = V(0, 1.5, 0) })
wall:GetComponent("Brush"):Cut(V(0, 1, 0), V(1, 2, 2))

local box = world:CreateEntity("Box")
box.transform.position = V(0, 3, 0)
for _, class in { "Mesh", "Collider", "RigidBody", "Guest" } do
    if not box:GetComponent(class) then
        box:CreateComponent(class)
    end
end
world:CreateEntity("Handle", box):CreateComponent("Guest")
local Box = Editor.CreateType("Types/Box", box)
for index = 1, 3 do
    local instance = world:Spawn(Box, { name = `Box {index}`, position = V(0.4 * index, 3 + 1.2 * index, 0) })
    instance:GetComponent("RigidBody").mass = index
    instance:GetChildren()[1]:SetName(`Handle {index}`)
end

-- The tree's order is not that of the keys.
local shelf, things = world:CreateEntity("Shelf"), {}
for index = 1, 12 do
    things[index] = world:CreateEntity(`Thing {index}`)
    things[index]:AddTag(if index % 2 == 1 then "odd" else "even")
end
for index = 12, 1, -1 do
    things[index]:SetParent(shelf)
end
things[4]:CreateComponent("Guest", { fails = true })

annex:Spawn(Box, { name = "Stranger" })
world:CreateEntity("Referee"):CreateComponent("Referee", {
    annex = annex.settings,
    crate = Editor.Asset("Types/Box"),
    runner = world:Spawn(Editor.Asset("Models/Sprout"), { name = "Runner", position = V(-20, 0, 0) }),
    weights = { 0.1, 1 / 3 },
    motto = "Привет, 世界",
})
