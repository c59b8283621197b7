-- The part of the build script that makes the ground: a cratered basin, ringed by mountains. The route runs towards -Z.
local random = Math.Random(11)
local Start, Goal = V(0, 6, 90), V(26, 2, -50)

local moon = world:CreateEntity("Moon")
local terrain = moon:CreateComponent("Terrain", {
    cellsX = 320,
    cellsZ = 320,
    cellSize = 2,
    cliffAngle = 22,
    friction = 1,
    layer1 = { color = hex("#9C9994") },
    layer2 = { color = hex("#66676E") },
    layer3 = { color = hex("#87837E") },
    layer4 = { color = hex("#CBC8C0") },
})

-- Each crater is filed under the squares that it reaches, so that a point looks at only a few.
local Square, squares = 32, {}
local function squareOf(x, z)
    return x // Square * 1000 + z // Square
end

local function crater(x, z, radius)
    for column = x - 2 * radius, x + 2 * radius + Square, Square do
        for row = z - 2 * radius, z + 2 * radius + Square, Square do
            local key = squareOf(column, row)
            squares[key] = squares[key] or {}
            table.insert(squares[key], V(x, radius, z))
        end
    end
end

-- Adds up what `profile` makes of the distance to each crater, in its radii.
local function sumOverCraters(x, z, profile)
    local sum = 0
    for _, it in squares[squareOf(x, z)] or {} do
        local away = math.sqrt((x - it.x) ^ 2 + (z - it.z) ^ 2) / it.y
        if away < 2 then sum += profile(away, it.y) end
    end
    return sum
end

local function isClear(place, margin)
    return place:Distance(Start * V(1, 0, 1)) > margin and place:Distance(Goal * V(1, 0, 1)) > margin
end

crater(-22, 26, 32) crater(52, 40, 17) crater(-70, -85, 48) crater(115, -50, 40) crater(-110, 110, 36)
for _ = 1, 330 do
    local place, radius = V(random:Number(-260, 260), 0, random:Number(-260, 260)), 4.5 + 16 * random:Number() ^ 5
    if isClear(place, 18 + radius) then crater(place.x, place.z, radius) end
end

local function bowl(away, radius)
    return radius * (0.11 * math.exp(-((away - 1) / 0.26) ^ 2) - 0.26 * math.max(1 - away ^ 2, 0))
end

local function height(x, z)
    local function noise(metres) return math.noise(x / metres + 0.37, z / metres + 0.71, metres / 7.3) end
    local edge = math.clamp((math.sqrt(x ^ 2 + z ^ 2) - 190) / 110, 0, 1)
    local mountains = edge ^ 2 * (3 - 2 * edge) * (44 + 40 * noise(110) - 18 * math.abs(noise(48)))
    return 7 * noise(120) + 1.8 * noise(33) + 0.35 * noise(8) + mountains + sumOverCraters(x, z, bowl)
end

terrain:SetHeights(height)
terrain:PaintAll(2, function(x, z)
    local floor = sumOverCraters(x, z, function(away) return math.max(0.85 - away, 0) end)
    return floor + math.max(math.noise(x / 90, z / 90, 0.5) * 1.4, 0)
end)
terrain:PaintAll(4, function(x, z)
    return sumOverCraters(x, z, function(away) return 0.55 * math.exp(-((away - 1.08) / 0.25) ^ 2) end)
end)
terrain:Flatten(Start, 26)
terrain:Flatten(Goal, 46)

