local Egg = { knock = 0, age = 0 }
Egg.Recipe = { "Collider", "RigidBody" }

function Egg:OnUpdate(dt)
    self.age += dt
end

function Egg:OnCollision(other, contact)
    self.knock = math.max(self.knock, contact.speed)
end

return Egg
