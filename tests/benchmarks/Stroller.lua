local Stroller = { agent = Inject("NavAgent") }
Stroller.Recipe = { "NavAgent", "Mesh" }

function Stroller:Wander()
    self.agent:GoTo(Math.Vector3(math.random(-60, 60), 0, math.random(-60, 60)))
end

function Stroller:OnStart()
    self:Wander()
end

function Stroller:OnArrive()
    self:Wander()
end

function Stroller:OnBlocked()
    self:Wander()
end

return Stroller
