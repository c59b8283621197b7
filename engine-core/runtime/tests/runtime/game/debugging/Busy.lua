local function check(size)
    return size < 10
end
local function describe()
    return "it"
end
local function precedes(a, b)
    return a < b
end
local Small = Field.Kind("Small", 0, { Validate = check })
local C = { size = Small(), list = Field.List(Small()), isCopy = false }
function C:OnInit()
    self.size = 2
end
function C:OnStart()
    if self.isCopy then
        return
    end
    self.list = { 3, 1, 2 }
    table.insert(self.list, 4)
    table.sort(self.list, precedes)
    local thing = setmetatable({}, { __tostring = describe })
    print(thing)
    Debug.DrawLabel(Math.Vector3(), thing)
    self.entity:CreateComponent("Collider", { trigger = true })
    local copy = self.world:Spawn("C", { isCopy = true, size = 3 })
    copy:CreateComponent("Collider")
    copy:CreateComponent("RigidBody")
    self.entity:Send(copy, "Note")
    Time.Run(function()
        Time.Wait(Time.Tween(self, "size", 5, 0.04))
        copy:SetActive(false)
        copy:Destroy()
    end)
end
function C:OnMessage()
    self.size = 4
end
function C:OnEnter()
    self.transform.position += Math.Vector3(0.1)
end
function C:OnDisable()
    self.size = 5
end
function C:OnDestroy()
    self.size = 6
end
function C:OnReload()
    self.size = 7
end
return C
