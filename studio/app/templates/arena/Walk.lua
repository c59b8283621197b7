-- One step of a player's stick. It is predicted, so the avatar moves before the server has heard of it.
local Walk = { way = Field.Vector3(Math.Vector3.Zero, { min = -1, max = 1 }) }
Walk.Network = { fromClients = true, predicted = true, rate = 90 }

local Chilled = require("Chilled")

function Walk:Apply(from, to)
    local wizard = to:GetComponent("Wizard")
    if from ~= to or not wizard then return end
    -- A client chooses the way, but never the speed.
    local way = Math.Vector3.Zero:MoveTowards(self.way * Math.Vector3(1, 0, 1), 1)
    local pace = to:HasComponent("Fallen") and 0 or wizard.speed * Chilled.PaceOf(to)
    to:GetComponent("Character"):Move(way * pace)
end

return Walk
