-- Where the hero comes back after a fall. Its collider must be a trigger.
local Checkpoint = {
    flag = Field.Entity({ required = true }),
    color = Math.Color(1, 0.35, 0.4),                -- The flag's, once it is reached
    hoist = Field.Number(1.4, { min = 0, max = 5 }), -- Metres that the flag rises
    sound = Field.Asset("Sound"),
    cloth = Inject("Mesh", { from = "flag" }),
    sparkles = Inject("Particles", { optional = true }),
    _isReached = false,
}
Checkpoint.Recipe = { "Collider" }

function Checkpoint:OnEnter(other)
    if not other:HasComponent("Hero") then return end
    other:GetComponent("Respawner"):SetHome(self.transform.worldPosition)
    if self._isReached then return end

    self._isReached = true
    local top = self.flag.transform.position + Math.Vector3(0, self.hoist, 0)
    Time.Tween(self.flag.transform, "position", top, 0.6, { ease = "Back" })
    Time.Tween(self.cloth, "color", self.color, 0.3)
    if self.sparkles then self.sparkles:Emit(40) end
    if self.sound then self.world:PlaySound(self.sound) end
end

return Checkpoint
