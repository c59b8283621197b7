-- A rule sees every message in its world before it is applied. Add it to any one entity, and tune it there.
-- The world's settings put its rules in order, and an Exemption component switches one off for an entity.
local Rule = {
    most = Field.Number(3, { min = 0 }), -- A greater amount is cut down to this
}

-- Change the message's fields to alter it, or return false to refuse it. The sender then hears OnRefused.
function Rule:OnJudge(message, from, to)
    if not message:Is("NewMessage") then
        return
    elseif to:HasTag("safe") then
        return false, `{to:GetName()} is safe`
    end
    message.amount = math.min(message.amount, self.most)
end

return Rule
