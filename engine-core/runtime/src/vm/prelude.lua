--!nocheck
-- Adjusts the standard library before it is frozen. `helpers` is shared with Rust, in both directions.
local helpers, views, isBudgeted = ...

-- These reach other scripts' environments, or load bytecode.
getfenv, setfenv, loadstring = nil, nil, nil

local rawPcall, rawXpcall, rawPairs, rawIpairs, rawNext = pcall, xpcall, pairs, ipairs, next
local rawTable, rawString, rawResume = table.clone(table), table.clone(string), coroutine.resume

-- An error of the API is caught as a string, like any other.
local errorText = helpers.errorText

local function plainError(problem)
    return if type(problem) == "userdata" then errorText(problem) else problem
end

local function settle(succeeded, ...)
    if succeeded then
        return true, ...
    end
    return false, plainError((...))
end

function pcall(...)
    return settle(rawPcall(...))
end

function xpcall(body, handler, ...)
    return rawXpcall(body, function(problem)
        return handler(plainError(problem))
    end, ...)
end

function coroutine.resume(...)
    return settle(rawResume(...))
end

helpers.xpcall = rawXpcall
helpers.resume = rawResume
helpers.tostring = tostring
helpers.clone = rawTable.clone
helpers.randomseed = math.randomseed

-- A view of a list or record field passes for a table.
local function step(view, key)
    key = views.following(view, key)
    if key == nil then
        return nil
    end
    return key, view[key]
end

function helpers.iterate(view)
    local key, value
    return function()
        key, value = step(view, key)
        return key, value
    end
end

local function entries(view)
    local copy = {}
    for key, value in step, view do
        copy[key] = value
    end
    return copy
end

local function withViews(forTables, forViews)
    return function(subject, ...)
        if typeof(subject) == "View" then
            return forViews(subject, ...)
        end
        return forTables(subject, ...)
    end
end

local function startSteps(view)
    return step, view
end

pairs = withViews(rawPairs, startSteps)
ipairs = withViews(rawIpairs, startSteps)
next = withViews(rawNext, step)
table.insert = withViews(rawTable.insert, views.insert)
table.remove = withViews(rawTable.remove, views.remove)
table.clone = withViews(rawTable.clone, views.copy)
table.clear = withViews(rawTable.clear, function(view)
    views.replace(view, {})
end)
for _, name in { "concat", "find", "unpack", "maxn" } do
    local forTables = rawTable[name]
    table[name] = withViews(forTables, function(view, ...)
        return forTables(entries(view), ...)
    end)
end
unpack = table.unpack

-- The watchdog gets no turn inside these functions, so each must return soon or call back into Lua.
local sort = rawTable.sort
if isBudgeted then
    local LONGEST_REPEAT, MOST_COMPARISONS, LONGEST_MOVE = 2 ^ 26, 2 ^ 31, 2 ^ 24

    local function less(a, b)
        return a < b
    end

    function sort(list, comparator)
        rawTable.sort(list, comparator or less)
    end

    for _, name in { "find", "split" } do
        local search = rawString[name]
        string[name] = function(text, sought, ...)
            if type(text) == "string" and type(sought) == "string" and #text * #sought > MOST_COMPARISONS then
                error(`string.{name} was given too much text to search`, 2)
            end
            return search(text, sought, ...)
        end
    end

    function string.rep(text, count)
        if type(text) == "string" and #text * (tonumber(count) or 0) > LONGEST_REPEAT then
            error("string.rep may use at most 64 MB of memory", 2)
        end
        return rawString.rep(text, count)
    end

    function table.move(source, first, last, ...)
        if (tonumber(last) or 0) - (tonumber(first) or 0) >= LONGEST_MOVE then
            error(`table.move may move at most {LONGEST_MOVE} items`, 2)
        end
        return rawTable.move(source, first, last, ...)
    end
end

table.sort = withViews(sort, function(view, comparator)
    local items = {}
    for _, item in step, view do
        items[#items + 1] = item
    end
    sort(items, comparator)
    views.replace(view, items)
end)

-- The tables that scripts returned.
local modules = setmetatable({}, { __mode = "k" })
helpers.modules = modules

-- A component's own copy of a table that its class declares. Modules, objects and frozen tables stay shared.
function helpers.copyState(original)
    local copies, unfilled = {}, {}
    local function copyOf(value)
        if type(value) ~= "table" or modules[value] or getmetatable(value) or rawTable.isfrozen(value) then
            return value
        end
        if not copies[value] then
            copies[value] = {}
            unfilled[#unfilled + 1] = value
        end
        return copies[value]
    end
    local copy = copyOf(original)
    while #unfilled > 0 do
        local source = rawTable.remove(unfilled)
        for key, value in source do
            copies[source][key] = copyOf(value)
        end
    end
    return copy
end
