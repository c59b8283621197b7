-- Hurts its target. The rules Sanctuary and Armour see it first.
local Damage = {
    amount = Field.Number(10, { min = 0 }),
    isFire = false,   -- Armour is no help against fire
}
Damage.Cost = 6
Damage.Network = { toClients = true }

function Damage:Apply(from, to)
    local health = to:GetComponent("Health")
    if health then health:Change(-self.amount) end
end

return Damage
