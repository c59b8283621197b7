-- A player's avatar, as the server runs it. Player.lua is the client's side.
local Wizard = {
    speed = Field.Number(6, { min = 0, max = 20 }),      -- Metres a second
    range = Field.Number(11, { min = 0 }),               -- Metres that its spells reach
    recharge = Field.Number(0.35, { min = 0.2 }),        -- Seconds between the cheapest spells
    strain = Field.Number(0.06, { min = 0 }),            -- Seconds more for each point of a spell's cost
    color = Math.Color.FromHex("#4D8DFF"),
    gems = Field.Integer(0, { min = 0 }),
    _readyAt = 0,
}
Wizard.Recipe = { "Character", "Health", "Composer" }
Wizard.Network = { replicated = { "speed", "range", "recharge", "strain", "color", "gems" } }

function Wizard:GetRecharge(cost)
    return self.recharge + self.strain * cost
end

-- Tells whether the staff was ready. A little slack allows for packets that arrive unevenly.
function Wizard:Discharge(target, graph)
    if Time.Now() < self._readyAt - 0.15 then return false end
    local cost = self.entity:GetComponent("Composer"):Compose(graph).cost
    if not cost then return false end
    self._readyAt = math.max(self._readyAt, Time.Now()) + self:GetRecharge(cost)
    self.entity:Send(target, "Bolt", { origin = self.transform.worldPosition, color = self.color })
    return true
end

return Wizard
