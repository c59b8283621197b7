-- A player tries whatever is at hand. The server decides what that is, so nobody pulls the lever from afar.
local Reach = {}
Reach.Network = { fromClients = true, rate = 4 }

local METRES = 2.8

function Reach:Apply(from)
    for _, thing in from.world:FindTagged("usable") do
        if thing.transform.worldPosition:Distance(from.transform.worldPosition) < METRES then from:Send(thing, "Use") end
    end
end

return Reach
