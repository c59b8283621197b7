-- Follows a character. The right mouse button or the right stick turns it, and the wheel zooms.
local OrbitCamera = {
    target = Field.Entity({ required = true }),
    distance = Field.Number(8, { min = 3, max = 20 }),        -- Metres from the target
    pitch = Field.Number(18, { min = -10, max = 80 }),        -- Degrees that it looks down
    height = Field.Number(1.6, { min = 0, max = 5 }),         -- It looks at a point this far above the target's feet
    stiffness = Field.Number(8, { min = 1, max = 50 }),       -- How closely it keeps up
    swing = Field.Number(6, { min = 0, max = 30 }),           -- Degrees that it turns for each metre walked sideways
    mouseSpeed = Field.Number(0.25, { min = 0, max = 2 }),    -- Degrees for each point that the mouse moves
    stickSpeed = Field.Number(140, { min = 0, max = 720 }),   -- Degrees a second
    character = Inject("Character", { from = "target" }),
    _yaw = 0,
    _reach = 0,
    _focus = Math.Vector3.Zero,
}
OrbitCamera.Recipe = { "Camera" }

local V = Math.Vector3

-- OnInit also runs in the editor, so the camera shows there what the game will start with.
function OrbitCamera:OnInit()
    self._yaw = self.target.transform.worldRotation.eulerAngles.y
    self._focus = self.target.transform.worldPosition + V(0, self.height, 0)
    self._reach = self.distance
    self:Place(0)
end

function OrbitCamera:OnUpdate(dt)
    self:Steer(dt)
    self:Follow(dt)
    self:Place(dt)
end

function OrbitCamera:Steer(dt)
    local turn = Input.GetAxis("look") * self.stickSpeed * dt
    if Input.IsDown("orbit") then
        turn += Input.GetMouseMotion() * self.mouseSpeed
    elseif turn == V.Zero then
        -- Left alone, it comes round behind the target, as if on a lead.
        turn = V(self.character.velocity:Dot(self.transform.right) * self.swing * dt, 0, 0)
    end
    self._yaw -= turn.x
    self.pitch = math.clamp(self.pitch - turn.y, -10, 80)
    self.distance = math.clamp(self.distance * 0.9 ^ Input.GetMouseWheel(), 3, 20)
end

-- It is slower up and down, so that a jump does not jolt the picture.
function OrbitCamera:Follow(dt)
    local wanted = self.target.transform.worldPosition + V(0, self.height, 0)
    local across = Math.Damp(self._focus, wanted, self.stiffness, dt)
    self._focus = V(across.x, Math.Damp(self._focus.y, wanted.y, self.stiffness / 2, dt), across.z)
end

-- It comes in front of a wall at once, and backs away gently. Things on other layers, such as crates, do not count.
function OrbitCamera:Place(dt)
    local rotation = Math.Quaternion.FromEuler(-self.pitch, self._yaw, 0)
    local back = rotation * -V.Forward
    local wall = self.world:SphereCast(self._focus, 0.3, back, self.distance, { layers = "Default", ignore = self.target })
    self._reach = math.min(Math.Damp(self._reach, self.distance, 4, dt), wall and wall.distance or math.huge)
    self.transform.worldRotation = rotation
    self.transform.worldPosition = self._focus + back * self._reach
end

return OrbitCamera
