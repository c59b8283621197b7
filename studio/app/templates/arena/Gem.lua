-- The prize: a wizard picks it up, drops it on falling, and scores by bringing it into the sanctuary.
local Gem = {
    goal = Field.Entity({ required = true }),
    referee = Field.Entity({ required = true }),
    sanctuary = Inject("Sanctuary", { from = "goal" }),
    match = Inject("Match", { from = "referee" }),
    health = Inject("Health"),
}

local OVERHEAD = Math.Vector3(0, 2.3, 0)

function Gem:OnUpdate()
    local holder, isBroken = self.entity:GetParent(), self.entity:HasComponent("Fallen")
    if not self._isHeld then
        if not isBroken then self:FindHolder() end
    elseif isBroken or holder:HasComponent("Fallen") then
        self:Drop()
    elseif self.sanctuary:Holds(holder) then
        self:Drop()
        self.health:Restore()
        self.match:Score(holder)
    end
end

-- An avatar goes with all beneath it when its player leaves.
function Gem:OnLeave(avatar)
    if self.entity:GetParent() ~= avatar then return end
    self:Drop()
    self.health:Restore()
end

function Gem:FindHolder()
    for _, wizard in Network.GetAvatars() do
        if wizard.transform.worldPosition:Distance(self.transform.worldPosition) < 1.3 and not wizard:HasComponent("Fallen") then
            self._isHeld = true
            self.entity:SetParent(wizard)
            self.transform.position = OVERHEAD
            return self.match:Announce(`{wizard:GetName()} has the gem!`)
        end
    end
end

function Gem:Drop()
    self._isHeld = false
    self.transform.position = Math.Vector3.Zero
    self.entity:SetParent(nil)
end

return Gem
