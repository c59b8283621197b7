-- What lets a thing be hurt. Wizards, guards, kegs and the gem all carry this same class.
local Health = {
    points = Field.Number(100, { min = 0 }),
    most = Field.Number(100, { min = 1 }),
    armour = Field.Number(0, { min = 0, max = 1 }),   -- The share of a blow that the rule Armour takes off
    downTime = Field.Number(4, { min = 0 }),          -- Seconds from its fall until it is back where it began
}
Health.Network = { replicated = { "points", "most" } }

function Health:OnStart()
    self._home = self.transform.worldPosition
    -- A hard shove can throw it over the wall, where there is no ground.
    Time.Every(0.25, function()
        if self.transform.worldPosition.y < -10 then self:Change(-self.most) end
    end)
end

function Health:Change(amount)
    self.points = math.clamp(self.points + amount, 0, self.most)
    if self.points == 0 and not self.entity:HasComponent("Fallen") then
        self.entity:RemoveComponent("Burning")
        self.entity:AddState("Fallen", self.downTime)
    end
end

function Health:Restore()
    self.points = self.most
    self.transform.worldPosition = self._home
end

return Health
