local dice, twin = Math.Random(7), Math.Random(7)
local roll = dice:Integer(1, 6)
assert(roll >= 1 and roll <= 6 and roll == twin:Integer(1, 6))
Test.Near(dice:Direction():Length(), 1)
