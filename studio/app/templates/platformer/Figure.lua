-- Adds to a character's clips: footsteps, dust, a stretch as it leaps, a squash as it lands, and a mark on the ground.
local Figure = {
    body = Field.Entity({ required = true }),          -- The joint that carries all the others
    shadow = Field.Entity(),                           -- Marks the spot beneath it while it is in the air
    squash = Field.Number(0.3, { min = 0, max = 0.8 }),
    stepSound = Field.Asset("Sound"),
    leapSound = Field.Asset("Sound"),
    landSound = Field.Asset("Sound"),
    character = Inject("Character"),
    dust = Inject("Particles", { optional = true }),
    _fallSpeed = 0,
}

local V = Math.Vector3

function Figure:OnUpdate()
    local grounded = self.character.grounded
    if grounded and self._fallSpeed > 4 then self:Spring(1 - self.squash, self.landSound) end
    self._fallSpeed = grounded and 0 or -self.character.velocity.y
    if self.shadow then self:PlaceShadow() end
end

-- The clip Run has an event wherever a foot comes down.
function Figure:OnAnimationEvent(name)
    if name ~= "left foot" and name ~= "right foot" then return end
    if self.dust then self.dust:Emit(2) end
    if self.stepSound then
        self.world:PlaySound(self.stepSound, { volume = 0.5, pitch = name == "left foot" and 1 or 1.15 })
    end
end

function Figure:Leap()
    self:Spring(1 + self.squash, self.leapSound)
end

-- Snaps to a height with its volume kept, and springs back. No clip keys this joint, so it is free for that.
function Figure:Spring(height, sound)
    local width = 1 / math.sqrt(height)
    self.body.transform.scale = V(width, height, width)
    Time.Tween(self.body.transform, "scale", V.One, 0.35, { ease = "Back" })
    if self.dust then self.dust:Emit(10) end
    if sound then self.world:PlaySound(sound) end
end

function Figure:PlaceShadow()
    local hit = self.world:Raycast(self.transform.worldPosition, -V.Up, 30, { ignore = self.entity })
    self.shadow:SetActive(hit ~= nil and not self.character.grounded)
    if hit then self.shadow.transform.worldPosition = hit.point + V(0, 0.04, 0) end
end

return Figure
