-- A main engine and steering jets. Space burns, WASD leans, and the right mouse button or right stick turns.
local Thrust = {
    force = Field.Number(54000, { min = 0 }),             -- Newtons at full throttle
    fuel = Field.Number(45, { min = 0 }),                 -- Seconds at full throttle
    lean = Field.Number(28, { min = 0, max = 80 }),       -- Degrees that it tilts to steer
    agility = Field.Number(14, { min = 0, max = 60 }),    -- How hard the jets turn it
    flame = Field.Entity(),                               -- Stretches with the throttle
    body = Inject("RigidBody"),
    roar = Inject("Sound", { optional = true }),
    _throttle = 0,
    _heading = 0,
    _burnt = 0,
}
Thrust.Recipe = { "RigidBody" }

local V = Math.Vector3

function Thrust:OnStart()
    self._heading = self.transform.worldRotation.eulerAngles.y
end

function Thrust:OnUpdate(dt)
    local isBurning = Input.IsDown("jump") and self:GetFuelShare() > 0
    self._throttle = Math.MoveTowards(self._throttle, isBurning and 1 or 0, 6 * dt)
    self._burnt += self._throttle * dt
    self.body:AddForce(self.transform.up * self.force * self._throttle)
    self:Steer(dt)
    self:Show()
end

function Thrust:OnDisable()
    self._throttle = 0
    self:Show()
end

-- From 0 to 1.
function Thrust:GetThrottle()
    return self._throttle
end

-- From 1 down to 0.
function Thrust:GetFuelShare()
    if self._burnt >= self.fuel then return 0 end
    return 1 - self._burnt / self.fuel
end

-- The jets pull it towards the wanted attitude like a damped spring, so it levels out when let go.
function Thrust:Steer(dt)
    local mouse = Input.IsDown("orbit") and Input.GetMouseMotion().x * 0.2 or 0
    self._heading -= Input.GetAxis("look").x * 70 * dt + mouse
    local stick = Input.GetAxis("move") * self.lean
    local wanted = Math.Quaternion.FromEuler(-stick.y, self._heading, -stick.x)
    local offset = self.transform.up:Cross(wanted * V.Up) + self.transform.forward:Cross(wanted * V.Forward)
    local spin = self.body.angularVelocity * math.rad(1)
    self.body:AddTorque((offset - spin * 0.9) * self.agility * self.body.mass * 0.5)
end

function Thrust:Show()
    if self.roar then self.roar.volume = 1.5 * self._throttle end
    if not self.flame then return end
    self.flame:SetActive(self._throttle > 0)
    self.flame.transform.scale = V(1, math.max(self._throttle, 0.05) * (1 + 0.12 * math.sin(Time.Now() * 70)), 1)
end

return Thrust
