-- Drag this script onto an entity. Its fields appear in Properties, and saving reloads it.
local NewScript = {
    speed = Field.Number(1, { min = 0 }), -- Metres a second
    target = Field.Entity(),              -- What it is interested in
}

-- Runs once the fields are set. In the editor it runs as a preview: what it makes is shown, but not stored.
function NewScript:OnInit()
end

return NewScript
