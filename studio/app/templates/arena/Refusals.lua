-- Tells the player why a rule refused what the avatar sent. A server passes such refusals on to the avatar's client.
local Refusals = {}
Refusals.Network = { runsOn = "Client" }

local Screens = require("Screens")

function Refusals:OnRefused(message, to, reason)
    local isOwnFire = to == self.entity and message:Is("Damage")
    if reason ~= "" and not isOwnFire then Screens.Complain(reason) end
end

return Refusals
