-- A rule that refuses: no harm enters or leaves its circle. The ghost has an Exemption from it.
local Sanctuary = { radius = Field.Number(4, { min = 0 }) }
Sanctuary.Network = { replicated = { "radius" } }

function Sanctuary:OnJudge(message, from, to)
    local harms = message:Is("Damage") or message:Is("AddState") or message:Is("Push")
    if harms and (self:Holds(to) or self:Holds(from)) then
        return false, "No harm enters or leaves the sanctuary"
    end
end

function Sanctuary:Holds(entity)
    if not entity:IsValid() then return false end
    local offset = (entity.transform.worldPosition - self.transform.worldPosition) * Math.Vector3(1, 0, 1)
    return offset:Length() < self.radius
end

return Sanctuary
