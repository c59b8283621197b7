-- A Spinner that each client runs for itself, so that the server has no motion to send.
local Twirl = { Extends = "Spinner" }
Twirl.Network = { runsOn = "Client" }

return Twirl
