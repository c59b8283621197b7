-- Rises for ever, and copies what it sees into fields that a test can read.
local Runner = { speed = 2, steps = 0, seenSpeed = 0, isWalking = false }

function Runner:OnUpdate(dt)
    self.steps = self.steps + 1
    if self.speed > 2 then print("Faster") end
    self.seenSpeed = self.speed
    self.isWalking = Input.GetAxis("move").y > 0
    self.transform.position = self.transform.position + Math.Vector3(0, self.speed * dt, 0)
end

return Runner
