-- What hides one thing from another, for the guards' eyes and the wizards' spells alike.
local Cover = {}

local EYES = Math.Vector3(0, 1.4, 0)

-- Folk and kegs are on other layers, so only walls, columns and the gate count.
function Cover.IsBetween(one, other)
    local here = one.transform.worldPosition
    local way = other.transform.worldPosition - here
    return way:Length() > 0.1 and one.world:Raycast(here + EYES, way, way:Length(), { layers = "Default", ignore = other }) ~= nil
end

return Cover
