local Locker = { turned = 0 }

function Locker:OnStart()
    Input.SetMouseLocked(true)
end

function Locker:OnUpdate()
    self.turned = self.turned + Input.GetMouseMotion().x
end

return Locker
