-- Brings a character's looks to life: it waddles, stretches as it leaps and squashes as it lands.
local Figure = {
    body = Field.Entity({ required = true }),          -- Holds all the parts that are seen
    feet = Field.List(Field.Entity()),
    shadow = Field.Entity(),                           -- Marks the spot beneath it while it is in the air
    squash = Field.Number(0.3, { min = 0, max = 0.8 }),
    leapSound = Field.Asset("Sound"),
    landSound = Field.Asset("Sound"),
    character = Inject("Character"),
    _stride = 0,
    _fallSpeed = 0,
}

local V = Math.Vector3

function Figure:OnUpdate(dt)
    local velocity, grounded = self.character.velocity, self.character.grounded
    if grounded and self._fallSpeed > 4 then self:Spring(1 - self.squash, self.landSound) end
    self._fallSpeed = if grounded then 0 else -velocity.y

    local speed = V(velocity.x, 0, velocity.z):Length()
    if grounded then self._stride += speed * dt * 3.2 end
    self:Waddle(math.min(speed / 5, 1))
    if self.shadow then self:PlaceShadow() end
end

function Figure:Leap()
    self:Spring(1 + self.squash, self.leapSound)
end

-- Snaps to a height with its volume kept, and springs back.
function Figure:Spring(height, sound)
    local width = 1 / math.sqrt(height)
    self.body.transform.scale = V(width, height, width)
    Time.Tween(self.body.transform, "scale", V.One, 0.35, { ease = "Back" })
    if sound then self.world:PlaySound(sound) end
end

function Figure:Waddle(effort)
    local swing = math.sin(self._stride) * effort
    self.body.transform.eulerAngles = V(-10 * effort, 0, 6 * swing)
    self.body.transform.position = V(0, 0.07 * math.abs(swing), 0)
    for index, foot in self.feet do
        local reach = if index % 2 == 0 then swing else -swing
        foot.transform.position = V(foot.transform.position.x, foot.transform.position.y, 0.28 * reach)
    end
end

function Figure:PlaceShadow()
    local hit = not self.character.grounded
        and self.world:Raycast(self.transform.worldPosition, -V.Up, 30, { ignore = self.entity })
    self.shadow:SetActive(if hit then true else false)
    if hit then self.shadow.transform.worldPosition = hit.point + V(0, 0.04, 0) end
end

return Figure
