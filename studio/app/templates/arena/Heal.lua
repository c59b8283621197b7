-- Gives health back, and puts out a fire.
local Heal = { amount = Field.Number(10, { min = 0 }) }
Heal.Cost = 10
Heal.Network = { toClients = true }

function Heal:Apply(from, to)
    local health = to:GetComponent("Health")
    if health then health:Change(self.amount) end
    to:RemoveComponent("Burning")
end

return Heal
