--!nocheck
-- Gives a table that is in use its script's new code. Data that the new text declares as the old one did keeps what the
-- game has made of it; data that the text changed takes the new value. The same goes for the script's top-level
-- locals, which are found as the upvalues of its functions and matched by name.
local helpers, getUpvalue, setUpvalue = ...

local DEEPEST = 8
-- For each script's table: a copy of it as it was declared, and the places where its functions hold locals.
local asLoaded, localsOf = {}, {}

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

-- The upvalues of the script's functions that can be reached from `roots`.
local function findLocals(chunkName, roots)
    local places, seen, declared = {}, {}, {}
    local function visit(value, depth)
        if type(value) == "function" and not seen[value] and debug.info(value, "s") == chunkName then
            seen[value] = true
            for index = 1, 255 do
                local held, name = getUpvalue(value, index)
                if not name then
                    break
                end
                local asDeclared = if isPlain(held) then copy(held, 1, declared) else held
                places[#places + 1] = { holder = value, index = index, name = name, declared = asDeclared }
                visit(held, depth)
            end
        elseif type(value) == "table" and not seen[value] and depth < DEEPEST and (depth <= 1 or isPlain(value)) then
            seen[value] = true
            for _, member in next, value do
                visit(member, depth + 1)
            end
        end
    end
    visit(roots, 0)
    return places
end

-- Gives the new functions what the old ones had made of each local that is declared as before.
local function carryLocals(oldPlaces, newPlaces)
    local byName = {}
    for _, place in oldPlaces do
        local namesake = byName[place.name]
        -- Different variables of one name cannot be told apart.
        local isAmbiguous = namesake == false
            or (namesake and not rawequal(getUpvalue(place.holder, place.index), (getUpvalue(namesake.holder, namesake.index))))
        byName[place.name] = not isAmbiguous and place
    end
    for _, place in newPlaces do
        local old = byName[place.name]
        if old and areSame(old.declared, place.declared, 1) then
            setUpvalue(place.holder, place.index, (getUpvalue(old.holder, old.index)))
        end
    end
end

-- Redirects the locals of every script, such as `local clamp = require("Util").Clamp`.
local function redirectLocals(successors)
    for _, places in localsOf do
        for _, place in places do
            local successor = successors[(getUpvalue(place.holder, place.index))]
            if successor then
                place.declared = if successors[place.declared] then successor else place.declared
                setUpvalue(place.holder, place.index, successor)
            end
        end
    end
end

local function isOpen(module)
    return type(module) == "table" and not table.isfrozen(module) and type(getmetatable(module) or module) == "table"
end

local function patchMembers(old, new, successors)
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
            if type(value) == "function" and type(before[key]) == "function" then
                successors[before[key]] = value
            end
            rawset(old, key, value)
        end
    end
    asLoaded[old] = after
    setmetatable(old, getmetatable(new))

    -- A global or a closure may still know the new table, so it must lead to the old one.
    for key in next, after do
        if not isMetamethod(key) then
            rawset(new, key, nil)
        end
    end
    local function iterate()
        return next, old
    end
    setmetatable(new, { __index = old, __newindex = old, __iter = iterate })
end

function helpers.rememberAsLoaded(module, chunkName)
    asLoaded[module], localsOf[module] = copy(module, 0, {}), findLocals(chunkName, { module })
end

-- Gives the value that is the script's from now on.
function helpers.patch(old, new, chunkName, actions)
    local successors, places = {}, findLocals(chunkName, { new, actions })
    carryLocals(localsOf[old] or {}, places)
    local kept, dropped = new, old
    if isOpen(old) and isOpen(new) and not rawequal(old, new) then
        patchMembers(old, new, successors)
        kept, dropped = old, new
    end
    if type(dropped) == "table" or type(dropped) == "function" then
        successors[dropped], asLoaded[dropped], localsOf[dropped] = kept, nil, nil
    end
    if type(kept) == "table" or type(kept) == "function" then
        localsOf[kept] = places
    end
    redirectLocals(successors)
    return kept
end
