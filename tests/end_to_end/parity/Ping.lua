local Ping = { word = "" }

function Ping:Apply(from, to)
    to:GetComponent("Referee"):Note("ping", self.word, from:GetName())
end

return Ping
