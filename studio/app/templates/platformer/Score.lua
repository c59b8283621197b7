-- A module: every script that requires it gets this same table, so the HUD's world can read it.
local Score = { collected = 0, total = 0 }

function Score.Begin(world)
    Score.collected, Score.total = 0, 0
    for _, entity in world:FindAll("Pickup") do
        Score.total += entity:GetComponent("Pickup").worth
    end
end

return Score
