-- Walks its round, chases a wizard whom it sees, and strikes. Each state is a method or two, named after it.
local Guard = {
    round = Field.List(Field.Entity()),                -- The posts that it walks between
    walkSpeed = Field.Number(2, { min = 0, max = 20 }),
    runSpeed = Field.Number(4.6, { min = 0, max = 20 }),
    sight = Field.Number(7.5, { min = 0 }),            -- Metres
    patience = Field.Number(3, { min = 0 }),           -- Seconds for which it hunts what it cannot see
    blow = Field.Number(18, { min = 0 }),
    windUp = Field.Number(0.45, { min = 0 }),          -- Seconds in which to get out of its way
    mood = "Patrol",                                   -- Its state, for the clients to show
    agent = Inject("NavAgent"),
    _post = 0,
}
Guard.Recipe = { "NavAgent", "Health" }
Guard.Network = { replicated = { "mood" } }

local Chilled, Cover = require("Chilled"), require("Cover")
local ARM = 1.6

function Guard:OnStart()
    self._sanctuaries = self.world:FindAll("Sanctuary")
    self._mind = StateMachine(self, "Patrol")
end

function Guard:OnUpdate(dt)
    local mind = self._mind
    if mind.state ~= "Down" and self.entity:HasComponent("Fallen") then mind:Switch("Down") end
    mind:Update(dt)
    self.mood = mind.state
    local speed = (mind.state == "Chase" and self.runSpeed or self.walkSpeed) * Chilled.PaceOf(self.entity)
    if self.agent.speed ~= speed then self.agent.speed = speed end
end

-- A spell from out of sight draws it too.
function Guard:OnMessage(message, from)
    local isCalm = self._mind.state == "Patrol" or self._mind.state == "Rest"
    if isCalm and message:Is("Bolt") and self:MayHunt(from) then self._mind:Switch("Chase", from) end
end

function Guard:EnterPatrol()
    self._post = self._post % math.max(#self.round, 1) + 1
    local post = #self.round > 0 and self.round[self._post]
    if post then self.agent:GoTo(post.transform.worldPosition) else self.agent:Stop() end
end

function Guard:UpdatePatrol()
    if not self:Watch() and not self.agent.moving then return "Rest" end
end

function Guard:UpdateRest()
    if not self:Watch() and self._mind.time > 1 then return "Patrol" end
end

function Guard:EnterChase(prey)
    self._prey, self._seenAt = prey or self._prey, Time.Now()
    if not self:MayHunt(self._prey) then return "Patrol" end
    self.agent:Follow(self._prey)
end

function Guard:UpdateChase()
    if not self:MayHunt(self._prey) then return "Patrol" end
    if self:Sees(self._prey, self.sight * 1.5) then self._seenAt = Time.Now() end
    if Time.Now() - self._seenAt > self.patience then return "Patrol" end
    if self:Sees(self._prey, ARM) then return "Strike" end
end

function Guard:EnterStrike()
    self.agent:Stop()
end

function Guard:UpdateStrike()
    if self._mind.time < self.windUp then return end
    if self:MayHunt(self._prey) and self:Sees(self._prey, ARM + 0.7) then
        self.entity:Send(self._prey, "Damage", { amount = self.blow })
    end
    return "Recover"
end

function Guard:UpdateRecover()
    if self._mind.time > 0.5 then return "Chase" end
end

function Guard:EnterDown()
    self.agent:Stop()
end

function Guard:UpdateDown()
    if not self.entity:HasComponent("Fallen") then return "Patrol" end
end

-- Tells whether it has set off after someone.
function Guard:Watch()
    for _, wizard in Network.GetAvatars() do
        if self:Sees(wizard, self.sight) and self:MayHunt(wizard) then
            self._mind:Switch("Chase", wizard)
            return true
        end
    end
    return false
end

function Guard:Sees(other, metres)
    return other.transform.worldPosition:Distance(self.transform.worldPosition) <= metres and not Cover.IsBetween(self.entity, other)
end

-- It wastes no blows on those whom a rule protects from it.
function Guard:MayHunt(other)
    if not other:IsValid() or other:HasComponent("Fallen") then return false end
    if not (self.world:IsRuleEnabled("Sanctuary") and self.entity:IsRuleEnabled("Sanctuary", "Sender")) then return true end
    for _, place in self._sanctuaries do
        if place:IsValid() and place:GetComponent("Sanctuary"):Holds(other) then return false end
    end
    return true
end

return Guard
