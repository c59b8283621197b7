local paint = Editor.CreateMaterial("Materials/Paint")
paint.roughness = 0.25
assert(paint:GetName() == "Paint" and paint:GetKind() == "Material")
assert(Editor.Asset(paint:GetPath()).roughness == 0.25)
