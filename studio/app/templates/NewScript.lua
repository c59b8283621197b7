-- Drag this script onto an entity, and its fields appear in Properties.
local Class = {
    speed = Field.Number(1, { min = 0 }), -- Metres a second
    target = Field.Entity(),              -- What it is interested in
}

-- Runs once the fields are set, and in the editor as a preview.
function Class:OnInit()
end

return Class
