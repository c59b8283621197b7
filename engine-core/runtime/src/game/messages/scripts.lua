--!nocheck
-- Applies the messages of one class. The engine calls in once for each, with nothing that it must look up or allocate.
local helpers, handles = ...
local clone = helpers.clone

-- Holds the message that was applied last, for `OnMessage`.
local applied = {}

-- `names` are the class's fields, if they are few enough to be passed one by one. Otherwise the engine makes the table.
local function prepare(class, metatable, names)
    -- Cloning a table that has a metatable is slower than setting one afterwards.
    local blank = {}
    for _, name in names do
        blank[name] = false
    end
    local first, second, third, fourth = names[1], names[2], names[3], names[4]

    return function(fromSlot, toSlot, message, a, b, c, d)
        local from, to = handles[fromSlot], handles[toSlot]
        if not (from and to) then
            return fromSlot
        end
        message = message or setmetatable(clone(blank), metatable)
        if first then
            message[first] = a
        end
        if second then
            message[second] = b
        end
        if third then
            message[third] = c
        end
        if fourth then
            message[fourth] = d
        end
        local apply = class.Apply
        local exit = if type(apply) == "function" then apply(message, from, to) else nil
        applied[1] = message
        return exit
    end
end

return prepare, applied
