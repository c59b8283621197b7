-- Sends in every odd step what is due in the next, so that sending and delivering can be timed apart.
local Sender = { count = 0, after = 0, rounds = 1, _steps = 0 }

function Sender:OnUpdate()
    self._steps += 1
    local targets = self._targets or self.world:FindAll("Health")
    self._targets = targets
    if self._steps % 2 == 1 and self._steps < self.rounds * 2 then
        local entity, fields, options = self.entity, { amount = 1 }, { after = self.after }
        for index = 1, self.count do
            entity:Send(targets[index % #targets + 1], "Damage", fields, options)
        end
    elseif self._steps == self.rounds * 2 + 1 then
        local dealt = 0
        for _, target in targets do
            dealt -= target:GetComponent("Health").points
        end
        print(dealt)
    end
end

return Sender
