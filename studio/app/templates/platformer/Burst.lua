-- Throws confetti up and outwards when another script asks.
local Burst = {
    count = Field.Integer(8, { min = 1, max = 500 }),
    speed = Field.Number(5, { min = 0, max = 50 }),      -- Metres a second
    lifetime = Field.Number(0.7, { min = 0, max = 10 }), -- Seconds
    offset = Math.Vector3.Zero,                          -- Metres from the entity
    colors = { Math.Color(1, 0.85, 0.25) },
    material = Field.Asset("Material"),
}

-- A seeded generator, so that the same play gives the same game.
local random = Math.Random(1)

function Burst:Throw()
    for _ = 1, self.count do
        local scrap = self.world:Spawn("Confetti", {
            position = self.transform:PointToWorld(self.offset),
            velocity = (random:Direction() + Math.Vector3(0, 0.6, 0)) * self.speed * random:Number(0.5, 1),
            tumble = random:Direction(),
            lifetime = self.lifetime * random:Number(0.7, 1),
        })
        local mesh = scrap:GetComponent("Mesh")
        mesh.size = Math.Vector3(0.26, 0.03, 0.17)
        mesh.material = self.material
        mesh.color = random:Pick(self.colors) or Math.Color.White
    end
end

return Burst
