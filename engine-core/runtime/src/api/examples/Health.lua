local Health = {
    points = Field.Integer(10, { min = 0, max = 100 }),   -- This comment is its tooltip
    armour = Field.Enum("none", { "none", "plate" }),
    scars = Field.List(Field.String()),
    healing = Field.Record({ amount = 1, seconds = 5 }),
    Unit = "hearts",
}

return Health
