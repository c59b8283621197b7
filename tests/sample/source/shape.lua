local world = Editor.OpenWorld("Worlds/Yard")
world:Find("Ground"):GetComponent("Terrain"):Raise(Math.Vector3.Zero, 2, 0.25)
Editor.BakeNavigation(world)
Editor.Commit("Shape the ground")
