-- Does nothing itself. Each client that sees the target hears it, and draws the spell on its way.
local Bolt = { origin = Math.Vector3.Zero, color = Math.Color.White }
Bolt.Network = { toClients = true }

function Bolt:Apply() end

return Bolt
