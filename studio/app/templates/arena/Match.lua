-- Names the players, keeps the score, and tells everyone the news.
local Match = {
    gemsToWin = Field.Integer(3, { min = 1 }),
    fanfare = Field.Asset("Sound"),
    news = "",   -- What every HUD shows just now
}
Match.Network = { replicated = { "gemsToWin", "news" } }

local ROBES = {
    { "Azure", "#4D8DFF" }, { "Amber", "#FFB52E" }, { "Jade", "#35C98A" }, { "Rose", "#FF6FB0" },
    { "Violet", "#A678FF" }, { "Pearl", "#EDE7DA" },
}

function Match:OnJoin(avatar)
    local taken = {}
    for _, other in Network.GetAvatars() do taken[other:GetName()] = true end
    for count = 0, math.huge do
        local robe, round = ROBES[count % #ROBES + 1], count // #ROBES + 1
        local name = round == 1 and robe[1] or `{robe[1]} {round}`
        if not taken[name] then
            avatar:SetName(name)
            avatar:GetComponent("Wizard").color = Math.Color.FromHex(robe[2])
            return self:Announce(`{name} enters the arena`)
        end
    end
end

function Match:Score(avatar)
    local wizard = avatar:GetComponent("Wizard")
    wizard.gems += 1
    if self.fanfare then self.entity:Send(avatar, "PlaySound", { sound = self.fanfare }) end
    if wizard.gems < self.gemsToWin then return self:Announce(`{avatar:GetName()} brings a gem home`) end
    self:Announce(`{avatar:GetName()} wins the match!`, 6)
    for _, player in Network.GetAvatars() do player:GetComponent("Wizard").gems = 0 end
end

function Match:Announce(news, seconds)
    print(news)
    self.news = news
    if self._clearing then self._clearing:Cancel() end
    self._clearing = Time.After(seconds or 3, function() self.news = "" end)
end

return Match
