local Health = { points = 0 }

return Health
