-- A floating island whose lawn is level with the entity. Drag its fields and it rebuilds itself.
local Island = {
    radius = Field.Number(4, { min = 1, max = 50 }),
    cliff = Field.Number(0.9, { min = 0.1, max = 20 }),   -- Metres of sheer earth beneath the lawn
    flowers = Field.Integer(6, { min = 0, max = 100 }),
    seed = Field.Integer(1),                              -- Another number gives other crags and flowers
    grass = Field.Asset("Material"),
    earth = Field.Asset("Material"),
    rock = Field.Asset("Material"),
    petals = Field.Asset("Material"),
    colors = { Math.Color(1, 1, 0.95), Math.Color(1, 0.7, 0.8), Math.Color(1, 0.88, 0.35) },
}

local V = Math.Vector3
local Turf = 0.35

function Island:OnInit()
    local random, width, underside = Math.Random(self.seed), self.radius * 2, -Turf - self.cliff
    local function around(share, y)
        return Math.Quaternion.FromEuler(0, random:Number(0, 360), 0) * V(self.radius * share, y, 0)
    end

    self:Add("Cylinder", V(0, -Turf / 2, 0), V(width, Turf, width), self.grass):CreateComponent("Collider")
    self:Add("Cylinder", V(0, underside + self.cliff / 2, 0), V(width - 0.2, self.cliff, width - 0.2), self.earth)
        :CreateComponent("Collider")
    self:Hang(V(0, underside, 0), width * 0.92, width * 0.65):CreateComponent("Collider")
    for _ = 1, 3 do
        self:Hang(around(0.52, underside), width * 0.42, width * random:Number(0.4, 0.6))
    end
    for _ = 1, self.flowers do
        local spot = around(random:Number(0.55, 0.9), 0.04)
        local flower = self:Add("Cylinder", spot, V(0.3, 0.03, 0.3), self.petals)
        flower:GetComponent("Mesh").color = random:Pick(self.colors) or Math.Color.White
        self:Add("Cone", spot + V(0, 0.05, 0), V(0.13, 0.07, 0.13), self.earth)
    end
end

function Island:Add(shape, position, size, material)
    local part = self.world:CreateEntity(shape, self.entity)
    part.transform.position = position
    part:CreateComponent("Mesh", { shape = shape, size = size, material = material })
    return part
end

function Island:Hang(top, width, length)
    local crag = self:Add("Cone", top - V(0, length / 2, 0), V(width, length, width), self.rock)
    crag.transform.eulerAngles = V(180, 0, 0)
    return crag
end

return Island
