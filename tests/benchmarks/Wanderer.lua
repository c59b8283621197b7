local Wanderer = { heading = Math.Vector3(3, 0, 0) }

function Wanderer:OnStart()
    Time.Every(2 + math.random(), function() self.heading = -self.heading end)
end

function Wanderer:OnUpdate(dt)
    self.transform.position = self.transform.position + self.heading * dt
end

return Wanderer
