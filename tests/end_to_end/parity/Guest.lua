local Guest = { fails = false, _knocks = 0 }

function Guest:Note(...)
    local referee = self.world:FindAll("Referee")[1]
    if referee then
        referee:GetComponent("Referee"):Note(self.entity:GetName(), ...)
    else
        print(self.entity:GetName(), ...)
        Save.Set("guests", `{Save.Get("guests", "")} {self.entity:GetName()} {...}`)
    end
end

function Guest:OnStart()
    self:Note("starts")
    assert(not self.fails, "the guest trips")
end

function Guest:OnCollision(other, contact)
    self._knocks += 1
    if self._knocks < 3 then
        self:Note("hits", other:GetName(), contact.speed)
    end
end

return Guest
