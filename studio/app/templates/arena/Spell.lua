-- The player's spell: a row of runes, and the graph that they stand for. The client's scripts share this module.
-- What is allowed, and how strong, is up to the Composer of Types/Wizard, and the server checks it all again.
local Spell = { _runes = { { kind = "Scorch", power = 15 }, { kind = "Ignite", power = 2 } } }

local hex = Math.Color.FromHex

-- How the spellbook shows each. A choice that is not here gets a plain look.
local LOOKS = {
    Scorch = { color = hex("#E5484D"), says = "Strikes", unit = " damage", step = 5 },
    Ignite = { color = hex("#F07C22"), says = "Sets alight", unit = " s" },
    Frost = { color = hex("#2F9FD8"), says = "Slows", unit = " s" },
    Shove = { color = hex("#B08A2E"), says = "Throws back", unit = " m/s", step = 3 },
    Mend = { color = hex("#2FA866"), says = "Heals you", unit = " health", step = 5, to = "Sender" },
    Burst = { color = hex("#8E5BE8"), says = "The rest hits all near", unit = " m" },
    Echo = { color = hex("#6668E8"), says = "The rest repeats", unit = " times" },
    Wait = { color = hex("#6B7590"), says = "The rest comes later", unit = " s", step = 0.5 },
}
local FLOW = { Burst = "ForEach", Echo = "Repeat", Wait = "Delay" }

function Spell.LookOf(kind)
    return LOOKS[kind] or { color = hex("#6B7590"), says = "", unit = "" }
end

function Spell.GetRunes()
    return Spell._runes
end

-- Each rune that the composer allows, with the one field that its power sets.
function Spell.GetChoices(composer)
    local choices = {}
    local function add(kind, field)
        choices[kind] = { kind = kind, field = field and field.min and field.min <= field.max and field }
        table.insert(choices, choices[kind])
    end
    for _, choice in composer:GetChoices() do add(choice.name, choice.fields[1]) end
    if composer.maxRadius >= 2 then add("Burst", { name = "radius", default = composer.maxRadius, min = 2, max = composer.maxRadius }) end
    if composer.maxRepeats >= 2 then add("Echo", { name = "times", default = 2, min = 2, max = composer.maxRepeats }) end
    if composer.maxSeconds >= 0.5 then add("Wait", { name = "seconds", default = 0.5, min = 0.5, max = composer.maxSeconds }) end
    return choices
end

-- Gives a composition: the message and its cost, or the reason for which it is refused.
function Spell.Compose(composer, runes)
    if #runes == 0 then return { reason = "Choose a rune to begin" } end
    local choices, nodes, target = Spell.GetChoices(composer), {}, "Target"
    for index, rune in runes do
        local field = choices[rune.kind] and choices[rune.kind].field
        local fields = field and { [field.name] = rune.power } or {}
        nodes[index] = { kind = FLOW[rune.kind] or rune.kind, fields = fields, to = Spell.LookOf(rune.kind).to or target }
        if rune.kind == "Burst" then fields.maxCount, target = 4, "Current" end
    end
    return composer:Compose({ nodes = nodes })
end

function Spell.NeedsTarget()
    for _, rune in Spell._runes do
        if not FLOW[rune.kind] and not Spell.LookOf(rune.kind).to then return true end
    end
    return false
end

return Spell
