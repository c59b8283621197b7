-- Takes the cargo of a lander that touches down gently and comes to rest on it.
local LandingPad = {
    softSpeed = Field.Number(3, { min = 0 }),   -- Metres a second. Anything harder is a crash
    radius = Field.Number(11, { min = 0 }),     -- Metres from the middle within which it must stop
    sound = Field.Asset("Sound"),
    fireworks = Inject("Particles", { optional = true }),
}
LandingPad.Recipe = { "Collider" }

function LandingPad:OnCollision(other, contact)
    local lander = other:GetComponent("Lander")
    if not lander then return end
    if contact.speed > self.softSpeed then
        return lander:Crash(string.format("You hit the pad at %.1f m/s.\nIt takes %.1f at most.", contact.speed, self.softSpeed))
    end
    if self._waiting and self._waiting:IsActive() then return end
    self._waiting = Time.Run(function()
        Time.Wait(function() return lander.body.velocity:Length() < 0.05 end)
        self:Judge(lander, contact.speed)
    end)
end

function LandingPad:Judge(lander, speed)
    local miss = lander.transform.worldPosition:Distance(self.transform.worldPosition)
    if miss > self.radius or lander.transform.up.y < 0.9 then return end
    local fuel = lander.thrust:GetFuelShare() * 100
    local detail = string.format("Touched down at %.1f m/s, %.1f m off,\nwith %.0f%% of the fuel left.", speed, miss, fuel)
    if not lander:Finish({ isWon = true, heading = "Cargo delivered!", detail = detail }) then return end
    if self.fireworks then self.fireworks:Play() end
    if self.sound then self.world:PlaySound(self.sound) end
end

return LandingPad
