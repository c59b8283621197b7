-- A scrap of paper that flutters down and vanishes. Burst spawns these.
local Confetti = {
    velocity = Math.Vector3.Zero,
    tumble = Math.Vector3.Right,                -- The axis that it turns about
    lifetime = Field.Number(2, { min = 0 }),    -- Seconds
}
Confetti.Recipe = { "Mesh" }

local Drift = Math.Vector3(0, -2, 0)

function Confetti:OnStart()
    Time.Tween(self.transform, "scale", Math.Vector3.One * 0.1, self.lifetime, {
        ease = "In",
        onDone = function() self.entity:Destroy() end,
    })
end

function Confetti:OnUpdate(dt)
    self.velocity = Math.Damp(self.velocity, Drift, 2.5, dt)
    self.transform.position += self.velocity * dt
    self.transform:Rotate(self.tumble, 500 * dt)
end

return Confetti
