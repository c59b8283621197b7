-- Trails behind a body and stays above the ground. It looks down more as the body climbs. The wheel zooms.
local ChaseCamera = {
    target = Field.Entity({ required = true }),
    ground = Field.Entity({ required = true }),
    distance = Field.Number(19, { min = 8, max = 60 }),      -- Metres from the target
    pitch = Field.Number(11, { min = 0, max = 80 }),         -- Degrees that it looks down, near the ground
    stiffness = Field.Number(7, { min = 1, max = 50 }),      -- How closely it keeps up
    terrain = Inject("Terrain", { from = "ground" }),
    _yaw = 0,
    _focus = Math.Vector3.Zero,
}
ChaseCamera.Recipe = { "Camera" }

local V = Math.Vector3

-- OnInit also runs in the editor, so the camera shows there what the game will start with.
function ChaseCamera:OnInit()
    self._yaw = self.target.transform.worldRotation.eulerAngles.y
    self._focus = self.target.transform.worldPosition
    self:Place()
end

function ChaseCamera:OnUpdate(dt)
    local target = self.target.transform
    if target.up.y > 0.8 then
        self._yaw += Math.DeltaAngle(self._yaw, target.worldRotation.eulerAngles.y) * math.min(self.stiffness * dt, 1)
    end
    self._focus = Math.Damp(self._focus, target.worldPosition, self.stiffness, dt)
    self.distance = math.clamp(self.distance * 0.9 ^ Input.GetMouseWheel(), 8, 60)
    self:Place()
end

function ChaseCamera:Place()
    local altitude = self._focus.y - (self.terrain:GetHeight(self._focus) or 0)
    local back = Math.Quaternion.FromEuler(-self.pitch - math.clamp(altitude * 0.6, 0, 18), self._yaw, 0) * -V.Forward
    local aim = self._focus + V(0, 4 - math.clamp(altitude * 0.15, 0, 3), 0)
    local place = aim + back * self.distance
    local lowest = (self.terrain:GetHeight(place) or -math.huge) + 2
    self.transform.worldPosition = V(place.x, math.max(place.y, lowest), place.z)
    self.transform:LookAt(aim)
end

return ChaseCamera
