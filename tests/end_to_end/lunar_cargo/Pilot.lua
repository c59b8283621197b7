-- Flies to the landing pad with the player's controls, chooses to play again, and then quits.
local Pilot = { sink = 1 }
local V = Math.Vector3
local flights = 0

function Pilot:OnStart()
    flights += 1
    if flights > 1 then
        print("again")
        Game.Quit()
    end
end

function Pilot:OnUpdate()
    local ending = require("Flow").menu
    if ending then return ending:Find("Play again"):GetComponent("Button"):Click() end
    local lander = self.world:Find("Lander")
    local velocity = lander:GetComponent("RigidBody").velocity
    local offset = self.world:Find("Landing pad").transform.position - lander.transform.position
    local across = offset * V(1, 0, 1)
    local push = (across:Normalized() * math.min(across:Length() * 0.15, 7) - velocity) * 0.6
    local climb = if across:Length() < 4 then -self.sink else math.clamp((offset.y + 22) * 0.5, -2, 3)
    local isDown = across:Length() < 10 and offset.y > -0.15
    Input.Simulate("move", if isDown then V.Zero else V(math.clamp(push.x, -1, 1), math.clamp(-push.z, -1, 1), 0))
    Input.Simulate("jump", velocity.y < climb and not isDown)
end

return Pilot
