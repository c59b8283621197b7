-- Steps for the driver: from the start to the goal, with the stick and the jump button alone.
if runs > 1 then
    print("again", require("Score").collected, #world:FindAll("Pickup"))
    return Game.Quit()
end

-- Boards the platform when it comes to rest at the near end, and stays until it reaches the far one.
local function ride(name, near)
    local platform = world:Find(name)
    local far = near + platform:GetComponent("Shuttle").travel
    Time.Wait(function() return platform.transform.position:Distance(near) > 1 end)
    Time.Wait(function() return platform.transform.position:Distance(near) < 0.01 end)
    self:JumpTo(near)
    Time.Wait(function() return platform.transform.position:Distance(far) < 0.01 end)
end

self:WalkTo(V(0, 0, -7.7))
self:JumpTo(V(-0.3, 0, -11))
self:WalkTo(V(0.4, 0, -13.1))
self:JumpTo(V(2, 0, -16.2))
self:WalkTo(V(2, 0, -18.4))
self:JumpTo(V(2, 0, -21.5))

local crate = world:Find("Crate 2").transform
self:WalkTo(V(2, 0, -24.5))
while crate.position.z > -31.8 do self:Head(V(crate.position.x, 0, -40)) end
self:JumpTo(crate.position)
self:JumpTo(V(2, 0, -34))
print("cliff", hero.position)

self:WalkTo(V(2, 0, -42))
ride("Ferry", V(2, 3.2, -44.6))
self:WalkTo(V(2, 0, -54.8))
self:JumpTo(V(2, 0, -57.5))
self:WalkTo(V(2, 0, -69))
self:WalkTo(V(16, 0, -69))
print("lookout", hero.position)

ride("Lift", V(18.6, 6.7, -69))
self:WalkTo(V(24.8, 0, -69))
self:JumpTo(V(27.5, 0, -69))
while not require("Flow").level:GetResult() do self:Head(V(32, 0, -69)) end
print("goal", hero.position, Time.Now())
print("confetti", world:Find("Goal"):GetComponent("Particles"):IsPlaying())
local Flow = require("Flow")
Time.Wait(function() return Flow.menu end)
print("ending", Flow.menu:Find("Heading"):GetComponent("Text").text)
Flow.menu:Find("Play again"):GetComponent("Button"):Click()
Time.Wait(60)
