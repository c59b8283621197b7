-- A state that only needs to be there: whatever walks asks for its pace.
local Chilled = {}

function Chilled.PaceOf(entity)
    return entity:HasComponent("Chilled") and 0.35 or 1
end

return Chilled
