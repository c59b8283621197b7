-- Each step spawns 20 movers with a mesh and a far-off timer, and destroys those of half a second ago.
local Churn = {}

function Churn:OnUpdate()
    for _ = 1, 20 do
        local mover = self.world:Spawn("Mover")
        mover:CreateComponent("Mesh")
        self.entity:Send(mover, "Use", {}, { after = 1000 })
        Time.After(0.5, function()
            mover:Destroy()
        end)
    end
end

return Churn
