-- Something for the hero to collect. Its collider must be a trigger.
local Pickup = {
    worth = Field.Integer(1, { min = 1, max = 100 }),
    sound = Field.Asset("Sound"),
    effect = Field.Asset("Type"),   -- Left in its place
}
Pickup.Recipe = { "Collider" }

function Pickup:OnEnter(other)
    if not other:HasComponent("Hero") then return end
    self.entity:Send(other, "Collect", { worth = self.worth, sound = self.sound })
    if self.effect then self.world:Spawn(self.effect, { position = self.transform.worldPosition }) end

    -- A disabled component hears no more, so it is collected only once while it shrinks.
    self.enabled = false
    Time.Tween(self.transform, "scale", Math.Vector3.One * 0.05, 0.15, {
        ease = "In",
        onDone = function() self.entity:Destroy() end,
    })
end

return Pickup
