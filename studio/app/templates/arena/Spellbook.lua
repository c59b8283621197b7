-- The screen on which a player composes a spell. It offers what the avatar's Composer allows, and shows its verdict.
local Spellbook = {
    choices = Field.Entity({ required = true }),   -- Gets a button for each rune
    slots = Field.Entity({ required = true }),     -- Gets a slot for each node that a spell may have
    verdict = Field.Entity({ required = true }),
    cost = Field.Entity({ required = true }),
    choiceType = Field.Asset("Type", { required = true }),
    slotType = Field.Asset("Type", { required = true }),
    _actions = {},
}
Spellbook.Network = { runsOn = "Client" }

local Spell, Screens = require("Spell"), require("Screens")
local hex = Math.Color.FromHex
local IN_A_ROW = 4

function Spellbook:OnStart()
    self._avatar = Network.GetAvatar()
    if not self._avatar then return print("This needs a wizard. Play Worlds/Main, and press Q.") end
    self._composer = self._avatar:GetComponent("Composer")
    self._choices = Spell.GetChoices(self._composer)
    local row
    for index, choice in ipairs(self._choices) do
        if index % IN_A_ROW == 1 then
            row = self.world:CreateEntity("Row", self.choices)
            row:CreateComponent("Layout", { direction = "Row" })
        end
        self:AddChoice(choice, row):GetComponent("Button").autofocus = index == 1
    end
    for index = 1, self._composer.maxNodes do self:AddSlot(index) end
    self:Refresh()
end

function Spellbook:OnClick(button)
    if button:GetName() == "Quit" then
        Game.Quit()
    elseif button:GetName() == "Done" or not self._avatar or not self._avatar:IsValid() then
        Screens.ToggleSpellbook()
    else
        self._actions[button](Spell.GetRunes())
        self:Refresh()
    end
end

function Spellbook:AddChoice(choice, row)
    local button, look = self.world:Spawn(self.choiceType, { name = choice.kind, parent = row }), Spell.LookOf(choice.kind)
    button:GetComponent("Button").color = look.color
    button:Find("Name"):GetComponent("Text").text = choice.kind
    button:Find("Says"):GetComponent("Text").text = look.says
    -- With every slot full, it takes the place of the last.
    self._actions[button] = function(runes)
        runes[math.min(#runes + 1, self._composer.maxNodes)] = { kind = choice.kind, power = choice.field and choice.field.default }
    end
    return button
end

function Spellbook:AddSlot(index)
    local slot = self.world:Spawn(self.slotType, { name = `Slot {index}`, parent = self.slots })
    self._actions[slot:Find("Remove")] = function(runes) table.remove(runes, index) end
    for name, sign in { Weaker = -1, Stronger = 1 } do
        self._actions[slot:Find(name)] = function(runes)
            local rune = runes[index]
            local field = self._choices[rune.kind] and self._choices[rune.kind].field
            if field then rune.power = math.clamp(rune.power + sign * (Spell.LookOf(rune.kind).step or 1), field.min, field.max) end
        end
    end
end

function Spellbook:Refresh()
    local runes = Spell.GetRunes()
    for index, slot in self.slots:GetChildren() do
        local rune = runes[index]
        local look = rune and Spell.LookOf(rune.kind)
        slot:GetComponent("Image").borderColor = look and look.color or hex("#FFFFFF24")
        slot:Find("Rune"):SetActive(rune ~= nil)
        slot:Find("Empty"):SetActive(rune == nil)
        if rune then
            slot:Find("Name"):GetComponent("Text").text = rune.kind
            slot:Find("Power"):GetComponent("Text").text = rune.power and `{rune.power}{look.unit}` or ""
        end
    end
    local spell, most = Spell.Compose(self._composer, runes), self._composer.maxCost
    local verdict, bar = self.verdict:GetComponent("Text"), self.cost:GetComponent("Image")
    if spell.message then
        local recharge = self._avatar:GetComponent("Wizard"):GetRecharge(spell.cost)
        verdict.text = string.format("Costs %g of %g, and recharges in %.1f s", spell.cost, most, recharge)
    else
        verdict.text = spell.reason
    end
    verdict.color = hex(spell.message and "#D9D2F2" or "#FF8A92")
    bar.fill, bar.color = spell.message and spell.cost / most or math.min(#runes, 1), hex(spell.message and "#5FF2DC" or "#FF5560")
end

return Spellbook
