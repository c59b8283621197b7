-- Shows the player's health and spell, the scores, the news, and why a rule refused something.
local Hud = {
    name = Field.Entity({ required = true }),
    health = Field.Entity({ required = true }),
    states = Field.Entity({ required = true }),
    spell = Field.Entity({ required = true }),
    charge = Field.Entity({ required = true }),
    scores = Field.Entity({ required = true }),
    news = Field.Entity({ required = true }),
    complaint = Field.Entity({ required = true }),
}
Hud.Network = { runsOn = "Client" }

local Spell, Screens = require("Spell"), require("Screens")

-- Most steps change nothing, and then the screen is left alone.
local function write(entity, text)
    local label = entity:GetComponent("Text")
    if label.text ~= text then label.text = text end
end

local function fill(entity, share)
    local bar = entity:GetComponent("Image")
    if bar.fill ~= share then bar.fill = share end
end

function Hud:OnUpdate()
    local avatar = Network.GetAvatar()
    if not avatar then return end
    local health, runes, states, scores = avatar:GetComponent("Health"), {}, {}, {}
    for index, rune in Spell.GetRunes() do runes[index] = rune.kind end
    if avatar:HasComponent("Burning") then table.insert(states, "Burning") end
    if avatar:HasComponent("Chilled") then table.insert(states, "Chilled") end
    if health.points == 0 then table.insert(states, "Fallen") end

    self._referee = self._referee and self._referee:IsValid() and self._referee or avatar.world:FindAll("Match")[1]
    local match = self._referee and self._referee:GetComponent("Match")
    for index, player in Network.GetAvatars() do
        scores[index] = `{player:GetName()}   {player:GetComponent("Wizard").gems} / {match and match.gemsToWin or "-"}`
    end

    write(self.name, `{avatar:GetName()}   {math.ceil(health.points)}`)
    fill(self.health, health.points / health.most)
    write(self.states, table.concat(states, "  ·  "))
    write(self.spell, #runes > 0 and table.concat(runes, "  ›  ") or "No spell")
    fill(self.charge, Screens.GetCharge())
    write(self.scores, table.concat(scores, "\n"))
    write(self.news, match and match.news or "")
    write(self.complaint, Screens.GetComplaint())
end

function Hud:OnClick()
    Screens.ToggleSpellbook()
end

return Hud
