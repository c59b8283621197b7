--!nocheck
-- The environment of an expression that runs in a stopped function. `variables` becomes it, and `declared` has the
-- names of those that are nil too. `offered` is looked at last.
return function(variables, declared, globals, offered)
    local function read(_, name)
        if declared[name] then
            return nil
        end
        local value = globals[name]
        return if value == nil then offered[name] else value
    end
    local function write(_, name, value)
        rawset(if declared[name] then variables else globals, name, value)
    end
    setmetatable(variables, { __index = read, __newindex = write })
end
