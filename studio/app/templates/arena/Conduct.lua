-- A rule for what the Composer cannot know: who may cast, at what, how far and how often.
local Conduct = {}

local Cover = require("Cover")

function Conduct:OnJudge(message, from, to)
    local wizard = from:IsValid() and from:GetComponent("Wizard")
    if message:Is("Walk") then
        return
    elseif to:HasComponent("Fallen") then
        return false
    elseif wizard and from:HasComponent("Fallen") then
        return false, "You have fallen"
    elseif not wizard or not message:Is("Composed") then
        return
    elseif not to:HasComponent("Health") then
        return false, "Spells do nothing to that"
    elseif from.transform.worldPosition:Distance(to.transform.worldPosition) > wizard.range + 1 then
        return false, "That is too far away"
    elseif Cover.IsBetween(from, to) then
        return false, "Something is in the way"
    elseif not wizard:Discharge(to, message.graph) then
        return false, "Your staff is still charging"
    end
end

return Conduct
