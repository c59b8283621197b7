-- A rule that alters: a blow loses the share that its target's armour takes.
local Armour = { strength = Field.Number(1, { min = 0, max = 1 }) }   -- Scales everyone's armour

function Armour:OnJudge(message, from, to)
    if not message:Is("Damage") or message.isFire then return end
    local health = to:GetComponent("Health")
    if health then message.amount *= 1 - health.armour * self.strength end
end

return Armour
