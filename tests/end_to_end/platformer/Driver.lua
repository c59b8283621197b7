-- Plays the platformer as a test says, and then quits.
local Driver = {}
local V = Math.Vector3
local Flat = V(1, 0, 1)
local world, hero, character, camera
local runs = 0

function Driver:OnStart()
    world = self.world
    hero, camera = world:Find("Hero").transform, world:Find("Camera").transform
    character = hero.entity:GetComponent("Character")
    runs += 1
    Time.Run(function()
        Time.Wait(0.1)
        do --[[STEPS]] end
        Game.Quit()
    end)
end

function Driver:Hold(action, value, seconds)
    Input.Simulate(action, value)
    Time.Wait(seconds)
    Input.Simulate(action, value * 0)
end

function Driver:Place(position)
    hero.position, character.velocity = position, V.Zero
    Time.Wait(0.2)
end

-- Holds the button for so long, waits for the landing, and gives the height that was reached.
function Driver:Jump(seconds)
    local ground, top = hero.position.y, hero.position.y
    local press = Time.Run(self.Hold, self, "jump", 1, seconds)
    Time.Wait(0.04)
    repeat
        top = math.max(top, hero.position.y)
        Time.Wait()
    until character.grounded and not press:IsActive()
    Time.Wait()
    return top - ground
end

-- Pushes the stick towards a place for one step, less as it nears, and gives the distance left.
function Driver:Head(place)
    local way, right = (place - hero.position) * Flat, camera.right
    Input.Simulate("move", V.Zero:MoveTowards(V(way:Dot(right), way:Dot(V.Up:Cross(right)), 0), 1))
    Time.Wait()
    return way:Length()
end

function Driver:WalkTo(place)
    while self:Head(place) > 0.3 do end
    Input.Simulate("move", V.Zero)
end

function Driver:JumpTo(place)
    local jump = Time.Run(self.Jump, self, 0.4)
    while jump:IsActive() do self:Head(place) end
    self:WalkTo(place)
end

return Driver
