-- A module. Instruments writes it in the level, and Gauges reads it in the HUD, which is another world.
local Readings = {
    fuel = 1,                    -- From 1 down to 0
    altitude = 0,                -- Metres above the ground
    climb = 0,                   -- Metres a second
    distance = 0,                -- Metres from the landing pad, across the ground
    color = Math.Color.White,    -- Tells whether it sinks slowly enough to land
}

return Readings
