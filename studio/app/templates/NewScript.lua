-- Walks to its target. Drag it onto an entity to see its fields in Properties.
local Class = {
    speed = Field.Number(1, { min = 0 }), -- Metres a second
    target = Field.Entity(),              -- What it walks to
}

-- The components to add with this one where they are missing, such as "Mesh".
Class.Recipe = {}

-- Runs once the fields are set, and in the editor as a preview.
function Class:OnInit()
end

-- Runs in each step of the game. `dt` is in seconds.
function Class:OnUpdate(dt)
    if self.target then
        local here = self.transform.worldPosition
        local way = self.target.transform.worldPosition - here
        local distance = way:Length()
        if distance > 0 then
            self.transform.worldPosition = here + way * math.min(1, self.speed * dt / distance)
        end
    end
end

return Class
