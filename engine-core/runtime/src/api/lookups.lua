--!nocheck
-- Finds an entity's methods, and the components that it was asked for before, with no call into the engine.
local _, index, methods, found = ...
local getComponent = methods.GetComponent

function methods.GetComponent(entity, class, label)
    local known = found[entity]
    return known and label == nil and known[class] or getComponent(entity, class, label)
end

return function(entity, key)
    return methods[key] or index(entity, key)
end
