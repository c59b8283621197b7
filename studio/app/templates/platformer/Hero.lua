-- Walks and jumps as the player asks. Try changing these fields while the game runs.
local Hero = {
    speed = Field.Number(6, { min = 0, max = 20 }),            -- Metres a second
    acceleration = Field.Number(45, { min = 1, max = 200 }),   -- Metres a second gained or lost each second
    airControl = Field.Number(0.6, { min = 0, max = 1 }),      -- The share of that acceleration that it has in the air
    turnRate = Field.Number(14, { min = 1, max = 50 }),        -- How quickly it turns to face its way
    jumpHeight = Field.Number(1.6, { min = 0.1, max = 10 }),   -- Metres, with the button held
    fallGravity = Field.Number(1.5, { min = 1, max = 5 }),     -- Multiplies gravity on the way down
    releaseGravity = Field.Number(3, { min = 1, max = 10 }),   -- Multiplies gravity once the button is let go
    coyoteTime = Field.Number(0.12, { min = 0, max = 0.5 }),   -- Seconds after leaving an edge in which it can still jump
    jumpBuffer = Field.Number(0.15, { min = 0, max = 0.5 }),   -- Seconds before landing in which a press still counts
    camera = Field.Entity({ required = true }),                -- Forward is the way that this looks
    character = Inject("Character"),
    animator = Inject("Animator", { optional = true }),
    figure = Inject("Figure", { optional = true }),
    _groundedAt = -math.huge,
    _pressedAt = -math.huge,
}
Hero.Recipe = { "Character", "Respawner" }

local Up = Math.Vector3.Up
local Flat = Math.Vector3(1, 0, 1)

function Hero:OnUpdate(dt)
    self:Walk(dt)
    self:JumpIfAsked()
    self.character.gravityScale = self:ChooseGravity()
    if self.animator then self:ChooseClip() end
end

function Hero:Walk(dt)
    local stick = Input.GetAxis("move")
    local right = (self.camera.transform.right * Flat):Normalized()
    local way = right * stick.x + Up:Cross(right) * stick.y

    local grip = self.character.grounded and 1 or self.airControl
    local velocity = self.character.velocity * Flat
    self.character:Move(velocity:MoveTowards(way * self.speed, self.acceleration * grip * dt))

    if way:Length() > 0.1 then
        local facing = Math.Quaternion.LookRotation(way)
        self.transform.rotation = Math.Damp(self.transform.rotation, facing, self.turnRate, dt)
    end
end

-- Players press a little early or a little late, so the press and the ground need only be close in time.
function Hero:JumpIfAsked()
    local now = Time.Now()
    if self.character.grounded then self._groundedAt = now end
    if Input.WasPressed("jump") then self._pressedAt = now end
    if now - self._pressedAt > self.jumpBuffer or now - self._groundedAt > self.coyoteTime then return end

    self._groundedAt, self._pressedAt = -math.huge, -math.huge
    local gravity = math.abs(self.world.settings.gravity.y)
    self.character:Jump(math.sqrt(2 * gravity * self.jumpHeight))
    if self.animator then self.animator:Play("Jump", { fade = 0.08, time = 0 }) end
    if self.figure then self.figure:Leap() end
end

-- A tap makes a hop, and a brisk fall keeps a jump from feeling floaty.
function Hero:ChooseGravity()
    if self.character.velocity.y <= 0 then return self.fallGravity end
    return Input.IsDown("jump") and 1 or self.releaseGravity
end

-- Asking for the clip that is playing does not restart it, so this can run at every step.
function Hero:ChooseClip()
    local velocity = self.character.velocity
    local pace = (velocity * Flat):Length()
    if Time.Now() - self._groundedAt > 0.1 then
        if velocity.y < 0 then self.animator:Play("Fall", { fade = 0.25 }) end
    elseif pace > 0.5 then
        self.animator:Play("Run", { fade = 0.12, speed = 0.4 + pace / 8 })
    else
        self.animator:Play("Idle", { fade = 0.2 })
    end
end

-- It takes no more input, since that is now the menu's.
function Hero:Celebrate()
    self.enabled = false
    self.character:Move(Math.Vector3.Zero)
    local facing = Math.Quaternion.LookRotation(-self.camera.transform.forward * Flat)
    Time.Tween(self.transform, "rotation", facing, 0.5)
    if self.animator then self.animator:Play("Cheer", { fade = 0.3 }) end
end

return Hero
