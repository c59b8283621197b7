-- How a thing with Health looks and sounds. Only clients run it, from what the server tells them.
local Figure = {
    body = Field.Entity({ required = true }),   -- What bobs, turns and topples
    bar = Field.Entity(),
    flames = Field.Entity(),
    frost = Field.Entity(),
    alarm = Field.Entity(),                     -- Shown while a guard is after someone
    weapon = Field.Entity(),
    robes = Field.List(Field.Entity()),         -- These take the wizard's colour
    topples = true,                             -- Otherwise it vanishes when it falls
    hurtSound = Field.Asset("Sound"),
    boltSound = Field.Asset("Sound"),
    health = Inject("Health"),
    guard = Inject("Guard", { optional = true }),
    wizard = Inject("Wizard", { optional = true }),
    _stride = 0,
    _lean = 0,
    _swing = 0,
}
Figure.Network = { runsOn = "Client" }

local Flourish = require("Flourish")
local V, Q = Math.Vector3, Math.Quaternion
local ALERT = { Chase = true, Strike = true, Recover = true }
local SWINGS = { Strike = 35, Recover = -80 }

local function show(entity, isShown)
    if entity and entity:IsActive() ~= isShown then entity:SetActive(isShown) end
end

function Figure:OnStart()
    self._last, self._facing = self.transform.worldPosition, self.transform.worldRotation
end

function Figure:OnUpdate(dt)
    local entity, share = self.entity, self.health.points / self.health.most
    local isDown = share == 0
    show(self.body, self.topples or not isDown)
    show(self.flames, entity:HasComponent("Burning"))
    show(self.frost, entity:HasComponent("Chilled"))
    show(self.alarm, self.guard ~= nil and ALERT[self.guard.mood] == true)
    show(self.bar, share < 1 and not isDown)
    if self.bar and share ~= self._share then self.bar:GetComponent("Image").fill, self._share = share, share end
    if self.wizard and self.wizard.color ~= self._color then
        self._color = self.wizard.color
        for _, robe in self.robes do robe:GetComponent("Mesh").color = self._color end
    end
    if self.topples and dt > 0 then self:Pose(isDown, dt) end
end

function Figure:Pose(isDown, dt)
    local place = self.transform.worldPosition
    local step = (place - self._last) * V(1, 0, 1)
    local pace = math.min(step:Length() / dt / 4, 1)
    self._last, self._stride = place, self._stride + step:Length() * 2.6
    if pace > 0.15 then self._facing = Math.Damp(self._facing, Q.LookRotation(step), 14, dt) end
    self._lean = Math.Damp(self._lean, isDown and 85 or -8 * pace, 10, dt)

    local body = self.body.transform
    body.worldRotation = self._facing * Q.FromEuler(self._lean, 0, math.sin(self._stride) * 6 * pace)
    body.position = V(0, math.abs(math.sin(self._stride)) * 0.12 * pace + math.max(self._lean, 0) / 300, 0)
    if self.weapon and self.guard then
        self._swing = Math.Damp(self._swing, SWINGS[self.guard.mood] or 0, 20, dt)
        self.weapon.transform.eulerAngles = V(self._swing, 0, 0)
    end
end

function Figure:OnMessage(message)
    local place = self.transform.worldPosition
    if message:Is("Bolt") then
        Flourish.Bolt(self.world, message.origin + V(0, 1.4, 0), place + V(0, 0.9, 0), message.color)
        if self.boltSound then self.world:PlaySound(self.boltSound, { position = place, range = 60 }) end
    elseif message:Is("Heal") then
        Flourish.Number(self.world, place, `+{math.round(message.amount)}`, "#7DFFA8")
    elseif message:Is("Damage") then
        Flourish.Number(self.world, place, math.round(message.amount), message.isFire and "#FFA53D" or "#FFFFFF")
        self.body.transform.scale = V(1.25, 0.8, 1.25)
        Time.Tween(self.body.transform, "scale", V.One, 0.3, { ease = "Back" })
        if self.hurtSound then self.world:PlaySound(self.hurtSound, { position = place, range = 50 }) end
    end
end

return Figure
