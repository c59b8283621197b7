-- Makes so many steps. Each moves every entity to its own number and replaces the guest, and every third is undone and
-- redone. It prints the number that it is going to, and then that it is there.
local world = Editor.OpenWorld("Worlds/Main")

local function go_to(number, how)
    print("begin " .. number)
    how()
    print("done " .. number)
end

local first = world:GetEntities()[1].transform.position.x + 1
for number = first, first + tonumber((...)) - 1 do
    go_to(number, function()
        world:Find("Guest " .. (number - 1)):Destroy()
        world:CreateEntity("Guest " .. number)
        for _, entity in ipairs(world:GetEntities()) do
            entity.transform.position = Math.Vector3(number, 0, 0)
        end
        Editor.Commit("Step " .. number)
    end)
    if number % 3 == 0 then
        go_to(number - 1, Editor.Undo)
        go_to(number, Editor.Redo)
    end
end
