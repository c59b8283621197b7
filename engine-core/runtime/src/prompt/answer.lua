--!nocheck
-- Runs an entry of the console, and puts its values into words.
local _, membersOf, classesOf = ...

local WIDTH, DEEPEST, MOST_ITEMS, MOST_VALUES, LONGEST_STRING = 90, 5, 200, 2000, 20000
local ESCAPES = { ["\n"] = "\\n", ["\r"] = "\\r", ["\t"] = "\\t", ['"'] = '\\"', ["\\"] = "\\\\" }

local valuesLeft = MOST_VALUES
-- The tables that are being described, so that one that holds itself ends.
local open = {}

local function quoted(text)
    local shown = string.gsub(string.sub(text, 1, LONGEST_STRING), '[%c"\\]', function(character)
        return ESCAPES[character] or string.format("\\%03d", string.byte(character))
    end)
    return if #text > LONGEST_STRING then `"{shown}…" ({#text} bytes)` else `"{shown}"`
end

local function brief(value)
    if type(value) == "string" then
        return quoted(value)
    elseif type(value) == "vector" then
        return `({value})`
    elseif type(value) == "function" then
        local source, line = debug.info(value, "sl")
        return if line and line > 0 and source ~= "[prelude]" then `function at {source}:{line}` else "function"
    end
    return tostring(value)
end

local function comesFirst(a, b)
    if type(a) ~= type(b) then
        return type(a) < type(b)
    elseif type(a) == "number" or type(a) == "string" then
        return a < b
    end
    return tostring(a) < tostring(b)
end

-- Gives the keys to show, how many of them count up from 1, and how many others there are.
local function keysOf(subject)
    local keys, named, count = {}, {}, 0
    for index in ipairs(subject) do
        if index > MOST_ITEMS then
            break
        end
        keys[index] = index
    end
    local listed = #keys
    for key in next, subject do
        count += 1
        if keys[key] == nil and listed + #named < MOST_ITEMS then
            named[#named + 1] = key
        end
    end
    table.sort(named, comesFirst)
    table.move(named, 1, #named, listed + 1, keys)
    return keys, listed, count - #keys
end

local function enclosed(parts, indent)
    local line = table.concat(parts, ", ")
    if #parts == 0 then
        return "{}"
    elseif #indent + #line <= WIDTH and not string.find(line, "\n", 1, true) then
        return "{ " .. line .. " }"
    end
    local inner = indent .. "    "
    return "{\n" .. inner .. table.concat(parts, ",\n" .. inner) .. ",\n" .. indent .. "}"
end

local describe

local function contents(subject, keys, listed, more, depth)
    local parts = {}
    for place, key in keys do
        if valuesLeft <= 0 then
            more += #keys - place + 1
            break
        end
        local text = describe(subject[key], depth + 1)
        if place > listed then
            local isName = type(key) == "string" and string.match(key, "^[%a_][%w_]*$")
            text = `{isName or `[{brief(key)}]`} = {text}`
        end
        parts[place] = text
    end
    if more > 0 then
        parts[#parts + 1] = `… {more} more`
    end
    return enclosed(parts, string.rep("    ", depth))
end

-- An entity, component or transform is spelt out only when it is the value itself.
local function spelledOut(value)
    local members, classes = membersOf(value), classesOf(value)
    if members then
        for _, private in (keysOf(if type(value) == "table" then value else {})) do
            members[#members + 1] = private
        end
        return `{value} {contents(value, members, 0, 0, 0)}`
    end
    return classes and #classes > 0 and `{value} with {table.concat(classes, ", ")}`
end

function describe(value, depth)
    valuesLeft -= 1
    local whole, metatable = depth == 0 and spelledOut(value), getmetatable(value)
    local hasOwnText = metatable == false or (type(metatable) == "table" and rawget(metatable, "__tostring"))
    if whole then
        return whole
    elseif typeof(value) ~= "View" and (type(value) ~= "table" or hasOwnText) then
        return brief(value)
    elseif open[value] then
        return "{ itself }"
    elseif depth >= DEEPEST then
        return "{ … }"
    end
    open[value] = true
    local keys, listed, more = keysOf(value)
    local text = contents(value, keys, listed, more, depth)
    open[value] = nil
    return text
end

return function(body, ...)
    local values, texts = table.pack(body(...)), {}
    for index = 1, math.min(values.n, MOST_ITEMS) do
        texts[index] = describe(values[index], 0)
    end
    return if values.n > 0 then table.concat(texts, ", ") else nil
end
