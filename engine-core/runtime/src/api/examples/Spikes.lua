local Spikes = { health = Inject("Health") }
local Health = require("Health")

function Spikes:Prick()
    self.health.points -= 1
    print("Ouch:", self.health.points, Health.Unit)
end

return Spikes
