-- Uses a little of everything, and saves what it sees, so that runs can be compared wherever their prints go.
local V = Math.Vector3
local Referee = {
    annex = Field.Asset("World"),
    crate = Field.Asset("Type"),
    runner = Field.Entity(),
    weights = Field.List(Field.Number(0)),
    motto = "",
    _lines = {},
}

function Referee:Note(...)
    local words = table.pack(...)
    for index = 1, words.n do
        words[index] = tostring(words[index])
    end
    local line = `{math.round(Time.Now() * 60)}: {table.concat(words, " ")}`
    print(line)
    table.insert(self._lines, line)
    Save.Set("transcript", table.concat(self._lines, "\n"))
end

local function names(entities)
    local found = {}
    for _, entity in entities do
        table.insert(found, entity:GetName())
    end
    return table.concat(found, ",")
end

function Referee:OnStart()
    local world = self.world
    self:Note("fields", self.motto, self.weights[2], self.crate:GetName(), self.crate:GetKind())
    self:Note("path", self.annex:GetPath(), self.annex, self.crate:GetPath())
    self:Note("tree", names(world:GetEntities()))
    self:Note("tagged", names(world:FindTagged("odd")))
    self:Note("random", math.random(1000000), Math.Random(3):Integer(1, 1000000))
    self:Note("refusal", pcall(function() self.transform.positon = V.Zero end))
    self:Note("editor", Editor == nil, (pcall(Debug.DrawLine, V.Zero, V.Up)))
    local byName, order = {}, {}
    for _, entity in world:FindTagged("odd") do
        byName[entity:GetName()] = entity
    end
    for name in byName do
        table.insert(order, name)
    end
    self:Note("table", table.concat(order, ","))
    self:Note("terrain", world:Find("Ground"):GetComponent("Terrain"):GetHeight(V(1, 0, 2)))
    self:Note("brush", world:Find("Wall"):GetComponent("Brush"):GetVolume(), world:Raycast(V(21.5, 9, 0), -V.Up, 20).point)

    self.entity:Send(self.entity, "Ping", { word = "again" }, { after = 0.1, every = 0.2, times = 2 })
    self.entity:Send(self.entity, "Ping", { word = "now" })
    Time.At(0.3, function() self:Note("timer") end)
    self.runner:GetComponent("Animator"):Play("Run")
    world:Spawn(self.crate, { name = "Late", position = V(0.3, 9, 0.2) })
    Time.Run(function() self:Conduct() end)
end

function Referee:Conduct()
    Time.Wait(Time.Tween(self.transform, "position", V(1, 2, 3), 0.2))
    -- A headless game never waits for a world, so this one is not waited for either.
    Game.Preload(self.annex)
    local annex = Game.Activate(self.annex)
    self:Note("annex", names(annex:GetEntities()))
    Time.Wait(0.2)
    Game.Destroy(annex)
    Time.Wait(1)
    for _, body in self.world:FindAll("RigidBody") do
        self:Note("body", body:GetName(), body.transform.position, body.transform.eulerAngles)
    end
    for _, name in { "hand.l", "foot.r" } do
        local part = self.world:Find(name)
        self:Note("pose", name, part.transform.worldPosition, part.transform.eulerAngles)
    end
    self:Note("end")
    Game.Quit()
end

return Referee
