local world = Editor.CreateWorld("Worlds/Arrange")
local copies = Arrange.Line({ world:CreateEntity("Post") }, 4, Math.Vector3(2, 0, 0))
assert(#copies == 3 and copies[3].transform.position.x == 6)
