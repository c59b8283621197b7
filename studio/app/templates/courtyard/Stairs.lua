-- A flight of steps that climbs towards -Z. Drag its fields and it rebuilds itself.
local Stairs = {
    steps = Field.Integer(6, { min = 1, max = 64 }),
    width = Field.Number(4, { min = 0.1 }),     -- Metres from side to side
    rise = Field.Number(0.25, { min = 0.01 }),  -- The height of one step
    tread = Field.Number(0.45, { min = 0.01 }), -- The depth of one step
    material = Field.Asset("Material"),
}

function Stairs:OnInit()
    for index = 1, self.steps do
        local height = index * self.rise
        local step = self.world:CreateEntity("Step", self.entity)
        step.transform.position = Math.Vector3(0, height / 2, (0.5 - index) * self.tread)
        step:CreateComponent("Mesh", { size = Math.Vector3(self.width, height, self.tread), material = self.material })
    end
end

return Stairs
