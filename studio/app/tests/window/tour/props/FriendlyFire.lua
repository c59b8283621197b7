local FriendlyFire = {}

function FriendlyFire:OnJudge(message, from, to)
    return from ~= to
end

return FriendlyFire
