-- A platform that goes to and fro at a steady speed, and carries what stands on it.
local Shuttle = {
    -- Metres from here to the far end
    travel = Field.Vector3(Math.Vector3(0, 0, -8), { handle = "offset" }),
    speed = Field.Number(3, { min = 0.1, max = 20 }),    -- Metres a second
    pause = Field.Number(1.2, { min = 0, max = 10 }),    -- Seconds that it waits at each end
    ghost = Field.Asset("Material"),                     -- Marks the far end in the editor
    mesh = Inject("Mesh"),
    body = Inject("RigidBody"),
}
Shuttle.Recipe = { "Mesh", "Collider", "RigidBody" }

function Shuttle:OnInit()
    self.body.kind = "Kinematic"
    if not Game.IsPlaying() then
        local farEnd = self.world:CreateEntity("Far end", self.entity)
        farEnd.transform.worldPosition = self.transform.worldPosition + self.travel
        farEnd:CreateComponent("Mesh", { shape = self.mesh.shape, size = self.mesh.size, material = self.ghost })
    end
end

function Shuttle:OnStart()
    local home = self.transform.worldPosition
    Time.Run(function()
        while true do
            self:GoTo(home + self.travel)
            self:GoTo(home)
        end
    end)
end

function Shuttle:GoTo(place)
    Time.Wait(self.pause)
    local seconds = self.transform.worldPosition:Distance(place) / self.speed
    Time.Wait(Time.Tween(self.transform, "worldPosition", place, seconds))
end

return Shuttle
