--[[ A door that swings open
     when the player comes near. ]]
local Door = Class {
    speed = 1.5,
    label = "Πόρτα, дверь, 门", -- any alphabet
    locked = false,
}

function Door:OnUpdate(dt)
    if self.locked then
        return
    end
    self.angle = math.min(self.angle + self.speed * dt, 90
end

return Door
