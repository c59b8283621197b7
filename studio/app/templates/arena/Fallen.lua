-- A state: out of the game until it expires. The rule Conduct keeps the fallen from acting or being hurt.
local Fallen = { health = Inject("Health") }

function Fallen:OnDestroy()
    if self.health:IsValid() then self.health:Restore() end
end

return Fallen
