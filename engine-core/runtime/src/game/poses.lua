--!nocheck
-- The members of a game's transform, but for a position that is already known. `address` is nil once it is retired.
local _, handleOf = ...

local HANDLE = 1
local CACHED = { rotation = true, scale = true, entity = true }
local handles, members, methods = {}, {}, {}

local function handle(address, pose)
    local found = address and handles[address] or handleOf(pose)
    if address then
        handles[address] = found
    end
    return found
end

local api = { handles = handles, members = members }
api.metatable = { __type = "Transform", __metatable = false }

function api.metatable.__tostring(pose)
    return tostring(pose[HANDLE])
end

function api.read(address, pose, key)
    if key == HANDLE then
        return handle(address, pose)
    end
    local value = members[address] and members[address][key] or methods[key]
    if value then
        return value
    end
    value = handle(address, pose)[key]
    if type(value) == "function" then
        methods[key] = value
    elseif address and CACHED[key] then
        members[address] = members[address] or {}
        members[address][key] = value
    end
    return value
end

function api.write(address, pose, key, value)
    handle(address, pose)[key] = value
end

return api
