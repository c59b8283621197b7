-- A module is code that scripts share. Load it by this script's name, as in
--     local Shared = require("NewModule")
local Module = {}

-- Gives the index that follows this one in a list, going round at its end.
function Module.NextIndex(list, index)
    return index % #list + 1
end

return Module
