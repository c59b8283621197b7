-- A message is what one entity does to another. Send it by this script's name, as in
--     self.entity:Send(other, "NewMessage", { amount = 5 })
local Message = {
    amount = 1, -- The sender may give any field another value
}

-- Runs on delivery. Then each component of `to` hears of it in OnMessage.
function Message:Apply(from, to)
    print(`{to:GetName()} got {self.amount}`)
end

return Message
