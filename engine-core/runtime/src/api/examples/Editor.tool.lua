local world = Editor.CreateWorld("Worlds/Editor")
local Post = Editor.CreateType("Types/Post", world:CreateEntity("Post"))
Editor.Commit("Make a type")
world:Spawn(Post)
Editor.Commit("Place a post")
assert(#world:GetRoots() == 2)
assert(Editor.Undo() and #world:GetRoots() == 1)

local blink = Editor.SetGraph("Graphs/Blink", { nodes = {
    { kind = "Enable", fields = { state = "Toggle" } },
    { kind = "Delay", fields = { seconds = 0.5 }, next = 1 },
} })
assert(Editor.GetGraph(blink).nodes["2"].next.Done == "1")
