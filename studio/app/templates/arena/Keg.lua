-- An item that blows up when its Health runs out. What the blast does is a graph, chosen in the grid.
local Keg = { blast = Field.Message() }
Keg.Recipe = { "Health" }

function Keg:OnMessage(message)
    if message:Is("Damage") and self.entity:HasComponent("Fallen") and self.blast then
        -- The fallen get no messages, so the blast is centred on a spot that outlasts it.
        local spot = self.world:CreateEntity("Blast")
        spot.transform.position = self.transform.worldPosition
        spot:Send(spot, self.blast)
        spot:Send(spot, "Destroy", {}, { after = 1 })
    end
end

return Keg
