-- A row of columns along X, centred on the entity. Drag its fields and it rebuilds itself.
local Colonnade = {
    columns = Field.Integer(5, { min = 1, max = 64 }),
    spacing = Field.Number(2.4, { min = 0.5 }), -- Metres from one column to the next
    height = Field.Number(3.2, { min = 1 }),
    beam = true,                                -- Lays a beam across the top
    material = Field.Asset("Material"),
}

function Colonnade:Add(shape, position, size)
    local part = self.world:CreateEntity(shape, self.entity)
    part.transform.position = position
    part:CreateComponent("Mesh", { shape = shape, size = size, material = self.material })
end

function Colonnade:OnInit()
    local length = (self.columns - 1) * self.spacing
    local slab = Math.Vector3(0.8, 0.2, 0.8)
    for index = 0, self.columns - 1 do
        local x = index * self.spacing - length / 2
        self:Add("Cube", Math.Vector3(x, 0.1, 0), slab)
        self:Add("Cylinder", Math.Vector3(x, self.height / 2, 0), Math.Vector3(0.5, self.height, 0.5))
        self:Add("Cube", Math.Vector3(x, self.height - 0.1, 0), slab)
    end
    if self.beam then
        self:Add("Cube", Math.Vector3(0, self.height + 0.2, 0), Math.Vector3(length + 1.2, 0.4, 0.9))
    end
end

return Colonnade
