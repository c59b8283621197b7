--!nocheck
-- In a game, a script's `self` is a plain table that stands for the engine's handle. Reads go through a cache that the
-- handle fills, and the commonest writes wait in it until the engine next looks at the world.
local helpers = ...
local byte, copyState = string.byte, helpers.copyState

-- A cache keeps members under their names, and its own parts under these numbers.
local HANDLE, CACHE, UNSTORED, RULES, TURN, IS_WRITTEN = 1, 2, 3, 4, 5, 6
local UNDERSCORE, ZERO = 95, vector.zero

local proxies, spareCaches = {}, {}
-- The caches whose fields wait to be stored.
local written = {}
-- The proxies that take a turn each step, with their OnUpdate or false. `progress` holds the one whose turn it is.
local takers, updates, turns, gaps = {}, {}, 0, 0
local progress = { 0, nil, 0 }

-- Private state lies in the proxy itself, so only a private method can be missing there.
local function privateMethod(rules, key)
    local method = rules.class[key]
    return if type(method) == "function" then method else nil
end

local function fetch(cache, key)
    local rules = cache[RULES]
    if type(key) == "string" and byte(key) == UNDERSCORE then
        return privateMethod(rules, key)
    end
    local value = cache[HANDLE][key]
    if rules.cached[key] or type(value) == "function" then
        cache[key] = value
    end
    return value
end

local function fits(rule, value)
    local kind = type(value)
    if kind ~= rule.kind then
        return false
    elseif kind == "number" then
        return value >= rule.min and value <= rule.max and (not rule.isWhole or value % 1 == 0)
    end
    return kind == "boolean" or value - value == ZERO
end

local function assign(proxy, key, value)
    local cache = proxy[CACHE]
    local rule = cache[RULES].simple[key]
    if rule and fits(rule, value) then
        cache[key] = value
        if not cache[IS_WRITTEN] then
            cache[UNSTORED], cache[IS_WRITTEN] = cache[UNSTORED] or {}, true
            written[#written + 1] = cache
        end
        cache[UNSTORED][key] = value
    elseif type(key) == "string" and byte(key) == UNDERSCORE then
        rawset(proxy, key, value)
    else
        cache[HANDLE][key] = value
        if type(rawget(cache, key)) == "function" then
            cache[key] = nil
        end
    end
end

local function describe(proxy)
    return tostring(proxy[HANDLE])
end

local CACHE_METATABLE = { __index = fetch }

local function forget(cache)
    for key in cache do
        if type(key) == "string" then
            cache[key] = nil
        end
    end
end

-- Gives a component the private state that its class declares, but for the names in `known`.
local function furnish(proxy, rules, known)
    for key, value in rules.private do
        if not (known and known[key] ~= nil) and rawget(proxy, key) == nil then
            rawset(proxy, key, copyState(value))
        end
    end
end

local api = { proxies = proxies, written = written, progress = progress }

function api.completeRules(rules, class)
    rules.class, rules.private = if type(class) == "table" then class else {}, {}
    for _ = 1, 64 do
        if type(class) ~= "table" then
            break
        end
        for key, value in next, class do
            local isState = type(key) == "string" and byte(key) == UNDERSCORE and byte(key, 2) ~= UNDERSCORE
            if isState and type(value) ~= "function" and rules.private[key] == nil then
                rules.private[key] = value
            end
        end
        local metatable = getmetatable(class)
        class = type(metatable) == "table" and metatable.__index
    end
end

-- Only the cache is reused. The proxy is what scripts hold, so it is never another thing's.
function api.create(id, handle, rules)
    local cache = table.remove(spareCaches) or setmetatable(table.create(6, false), CACHE_METATABLE)
    cache[HANDLE], cache[CACHE], cache[RULES] = handle, cache, rules
    local proxy = setmetatable({}, { __index = cache, __newindex = assign, __tostring = describe, __metatable = false })
    furnish(proxy, rules)
    proxies[id] = proxy
end

function api.invalidate(id)
    forget(proxies[id][CACHE])
end

function api.setRules(id, rules)
    local cache = proxies[id][CACHE]
    furnish(proxies[id], rules, cache[RULES].private)
    cache[RULES] = rules
    forget(cache)
end

-- `metatable` is the proxy's own. From now on every use goes to the handle, which says that it is stale.
function api.retire(id, metatable)
    local cache = metatable.__index
    local handle, rules, turn = cache[HANDLE], cache[RULES], cache[TURN]
    if turn then
        takers[turn], updates[turn] = false, false
        gaps += 1
    end
    metatable[HANDLE], metatable[CACHE] = handle, metatable
    function metatable.__index(_, key)
        if key == HANDLE then
            return handle
        elseif type(key) == "string" and byte(key) == UNDERSCORE then
            return privateMethod(rules, key)
        end
        return handle[key]
    end
    function metatable.__newindex(proxy, key, value)
        if type(key) == "string" and byte(key) == UNDERSCORE then
            rawset(proxy, key, value)
        else
            handle[key] = value
        end
    end
    forget(cache)
    cache[HANDLE], cache[UNSTORED], cache[TURN], cache[IS_WRITTEN] = false, false, false, false
    proxies[id], spareCaches[#spareCaches + 1] = false, cache
end

function api.setUpdate(id, update)
    local cache = proxies[id][CACHE]
    if update and not cache[TURN] then
        turns += 1
        cache[TURN], takers[turns] = turns, proxies[id]
    end
    if cache[TURN] then
        updates[cache[TURN]] = update or false
    end
end

-- Closes the gaps that destroyed components left, and gives the number of turns.
function api.countTurns()
    if gaps * 4 > turns then
        local kept = 0
        for turn = 1, turns do
            local taker, update = takers[turn], updates[turn]
            takers[turn], updates[turn] = nil, nil
            if taker then
                kept += 1
                takers[kept], updates[kept], taker[CACHE][TURN] = taker, update, kept
            end
        end
        turns, gaps = kept, 0
    end
    return turns
end

function api.update(first, last, dt)
    for turn = first, last do
        local update = updates[turn]
        if update then
            local taker = takers[turn]
            progress[1], progress[2] = turn, taker
            update(taker, dt)
        end
    end
end

-- As `update`, but it tells the profiler where the class changes. `progress[3]` counts the calls since.
function api.updateProfiled(first, last, dt)
    local current
    for turn = first, last do
        local update = updates[turn]
        if update then
            local taker = takers[turn]
            local rules = taker[CACHE][RULES]
            progress[1], progress[2] = turn, taker
            if rules ~= current then
                current = rules
                helpers.turnToClass()
            end
            progress[3] += 1
            update(taker, dt)
        end
    end
end

function api.markStored()
    for _, cache in written do
        if cache[IS_WRITTEN] then
            cache[IS_WRITTEN] = false
            table.clear(cache[UNSTORED])
        end
    end
    table.clear(written)
end

-- A field that is nil must not show the declaration that its class holds under that name.
function api.makeMessageMetatable(rules, name, is)
    local function getClassName()
        return name
    end
    local methods = { GetClassName = getClassName, Is = is }
    local function member(_, key)
        if rules.cached[key] then
            return nil
        end
        local found = rules.class[key]
        return if found == nil then methods[key] else found
    end
    rules.messageMetatable = { __index = member, __tostring = getClassName }
    return rules.messageMetatable
end

-- Gives the reason if the rule refuses.
function api.judge(onJudge, ...)
    local passes, reason = onJudge(...)
    if passes == false and (reason == nil or type(reason) == "string") then
        return reason or ""
    elseif passes ~= nil and passes ~= true then
        error('OnJudge must return nothing or true to pass a message, or false and perhaps a "reason" to refuse it', 0)
    end
    return nil
end

function api.get(target, key)
    return target[key]
end

function api.set(target, key, value)
    target[key] = value
end

function api.resume(thread, ...)
    local succeeded, problem = helpers.resume(thread, ...)
    if not succeeded then
        helpers.failedCoroutine = thread
        helpers.keepStackOf(thread, problem)
        error(problem, 0)
    end
end

return api
