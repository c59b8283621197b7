-- Changes its text at every step, once the player has jumped.
local Ticker = { text = Inject("Text"), _count = 0 }

function Ticker:OnUpdate()
    if Input.IsDown("jump") then
        self._count += 1
        self.text.text = self._count
    end
end

return Ticker
