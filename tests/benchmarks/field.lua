-- Fills Worlds/Main with the field: N cubes in groups of 100, 3 m apart in rows of 1,000.
local GROUP_SIZE, ROW_LENGTH, SPACING = 100, 1000, 3
local cubes = tonumber((...))
local world = Editor.OpenWorld("Worlds/Main")

for first = 0, cubes - 1, GROUP_SIZE do
    local group = world:CreateEntity("g" .. first)
    for index = first, math.min(first + GROUP_SIZE, cubes) - 1 do
        local cube = world:CreateEntity("e" .. index, group)
        cube.transform.position = Math.Vector3(index % ROW_LENGTH, 0, index // ROW_LENGTH) * SPACING
        cube:CreateComponent("Mesh", { shape = "Cube" })
    end
end
