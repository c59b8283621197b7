-- A module is code that scripts share. If this script is named Route, another loads it with
--     local Route = require("Route")
local Module = {}

-- Gives the index that follows this one in a list, going round at its end.
function Module.NextIndex(list, index)
    return index % #list + 1
end

return Module
