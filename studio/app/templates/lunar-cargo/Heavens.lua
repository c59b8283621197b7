-- Makes the stars, and the Earth among them.
local Heavens = {
    stars = Field.Integer(1400, { min = 1, max = 10000 }),
    distance = Field.Number(900, { min = 10 }),   -- Metres
    earth = Math.Vector3(-0.42, 0.3, -1),        -- The way to it
}

local V, Color = Math.Vector3, Math.Color

local function part(self, name, geometry, material)
    local made = self.world:CreateEntity(name, self.entity)
    local mesh = made:CreateComponent("Mesh")
    mesh:SetGeometry(geometry)
    mesh:SetMaterial(material)
    return made.transform
end

-- A small triangle for each, facing the middle.
local function stars(count, distance)
    local random, positions, colors = Math.Random(7), {}, {}
    for _ = 1, count do
        local way = random:Direction()
        local facing, bright = Math.Quaternion.LookRotation(V(way.x, math.abs(way.y), way.z)), random:Number() ^ 4
        local color = Color(0.7, 0.8, 1):Lerp(Color(1, 0.92, 0.8), random:Number()) * (0.55 + 0.45 * bright)
        for _, corner in { V(-1, -0.6, 0), V(1, -0.6, 0), V(0, 1.1, 0) } do
            table.insert(positions, facing * (V.Forward + corner * (0.0012 + 0.0014 * bright)) * distance)
            table.insert(colors, color)
        end
    end
    return { positions = positions, colors = colors }
end

local function globe()
    local Rows, Columns = 32, 64
    local positions, colors, triangles = {}, {}, {}
    for row = 0, Rows do
        for column = 0, Columns do
            local at = Math.Quaternion.FromEuler(90 - 180 * row / Rows, 360 * column / Columns, 0) * V.Forward
            local function noise(x, y, z) return math.noise(at.x * x + 0.5, at.y * y + 0.3, at.z * z + 0.7) end
            local land = math.clamp((noise(2, 2, 2) + 0.4 * noise(5, 5, 5) - 0.1) * 12, 0, 1)
            local cloud = math.clamp((noise(3, 7, 3) + 0.5 * noise(9, 12, 9) - 0.1) * 2.5 + at.y ^ 12, 0, 1)
            table.insert(positions, at)
            table.insert(colors, Color(0.1, 0.3, 0.75):Lerp(Color(0.4, 0.52, 0.25), land):Lerp(Color.White, cloud))
            if row > 0 and column > 0 then
                local here, above = #positions, #positions - Columns - 1
                table.move({ above - 1, here - 1, here, above - 1, here, above }, 1, 6, #triangles + 1, triangles)
            end
        end
    end
    return { positions = positions, normals = positions, colors = colors, triangles = triangles }
end

function Heavens:OnInit()
    -- What is blended casts no shadow.
    part(self, "Stars", stars(self.stars, self.distance), { unlit = true, alphaMode = "Blend" })
    local earth = part(self, "Earth", globe(), { roughness = 1, emissive = Color(0.02, 0.05, 0.13) })
    earth.position, earth.scale = self.earth:Normalized() * self.distance * 0.9, V.One * self.distance * 0.065
end

return Heavens
