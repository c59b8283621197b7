local Damage = { amount = 10 }

function Damage:Apply(from, to)
    local health = to:GetComponent("Health")
    health.points = health.points - self.amount
end

return Damage
