-- Chases the player.
local Enemy = {
    speed = Field.Number(2, { min = 0 }), -- Metres a second
    mood = Field.Enum("calm", { "calm", "angry" }),
    stats = { armour = 1, luck = 2 },
    stops = Field.List(Field.Entity()),
    body = Inject("RigidBody"),
    health = Inject("Health"),
}

function Enemy:OnStart()
    self._home = self.transform.position
end

-- How fast it goes
-- on this ground.
function Enemy:GetSpeed(ground, slope)
    return self.speed
end

return Enemy
