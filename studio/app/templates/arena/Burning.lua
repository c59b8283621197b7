-- A state that acts by itself until it expires. Setting something alight again only makes it last.
local Burning = { amount = Field.Number(4, { min = 0 }) }   -- Damage each half second

function Burning:OnStart()
    Time.Every(0.5, function() self.entity:Send(self.entity, "Damage", { amount = self.amount, isFire = true }) end)
end

return Burning
