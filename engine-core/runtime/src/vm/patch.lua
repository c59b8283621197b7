--!nocheck
-- Gives a table that is in use its script's new code. Data that the new text declares as the old one did keeps what the
-- game has made of it; data that the text changed takes the new value.
local helpers = ...

local DEEPEST = 8
local asLoaded = setmetatable({}, { __mode = "k" })

local function isPlain(value)
    return type(value) == "table" and not helpers.modules[value]
end

local function copy(value, depth, copies)
    if not copies[value] then
        local duplicate = {}
        copies[value] = duplicate
        for key, member in next, value do
            duplicate[key] = if isPlain(member) and depth < DEEPEST then copy(member, depth + 1, copies) else member
        end
    end
    return copies[value]
end

local function areSame(a, b, depth)
    if not (isPlain(a) and isPlain(b)) or depth >= DEEPEST then
        return a == b
    end
    for key, member in next, a do
        if not areSame(member, rawget(b, key), depth + 1) then
            return false
        end
    end
    for key in next, b do
        if rawget(a, key) == nil then
            return false
        end
    end
    return true
end

local function isMetamethod(key)
    return type(key) == "string" and string.sub(key, 1, 2) == "__"
end

function helpers.rememberAsLoaded(module)
    asLoaded[module] = copy(module, 0, {})
end

-- Gives the table that is the script's from now on.
function helpers.patch(old, new)
    local isSealed = type(old) ~= "table" or type(new) ~= "table" or table.isfrozen(old) or table.isfrozen(new)
    if isSealed or type(getmetatable(old) or old) ~= "table" or type(getmetatable(new) or new) ~= "table" then
        return new
    end
    local before, after = asLoaded[old] or {}, copy(new, 0, {})
    for key in before do
        if rawget(new, key) == nil then
            rawset(old, key, nil)
        end
    end
    for key, value in next, new do
        if rawequal(value, new) then
            rawset(old, key, old)
        elseif not areSame(before[key], value, 1) then
            rawset(old, key, value)
        end
    end
    asLoaded[old] = after
    setmetatable(old, getmetatable(new))

    -- The new functions know the new table as theirs, so it must lead to the old one.
    for key in next, after do
        if not isMetamethod(key) then
            rawset(new, key, nil)
        end
    end
    local function iterate()
        return next, old
    end
    setmetatable(new, { __index = old, __newindex = old, __iter = iterate })
    return old
end
