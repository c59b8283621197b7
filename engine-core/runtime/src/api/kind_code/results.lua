-- Calls a function of a kind and gives both its results, since a refusal comes as the second.
return function(call, argument)
    local result, reason = call(argument)
    return { result = result, reason = reason }
end
