-- A script whose name ends in ".tool" appears in the Tools menu. All that it does is one undo step.
local selection = Editor.GetSelection()
if #selection == 0 then
    print("Select some entities first")
    return
end

local start = selection[1].transform.worldPosition
for index, entity in selection do
    Editor.ShowProgress(index / #selection, entity:GetName())
    entity.transform.worldPosition = start + Math.Vector3(2 * (index - 1), 0, 0)
end
print(`Lined up {#selection} in {Editor.GetOpenWorld():GetName()}`)
