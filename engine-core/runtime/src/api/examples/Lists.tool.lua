local world = Editor.CreateWorld("Worlds/Lists")
local health = world:CreateEntity("Knight"):CreateComponent("Health")
table.insert(health.scars, "cheek")
health.healing.amount = 3
local copy = table.clone(health.scars)
table.clear(health.scars)
assert(#health.scars == 0 and copy[1] == "cheek" and health.healing.amount == 3)
