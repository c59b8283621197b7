local offset = Math.Vector3(4, 0, 4) - Math.Vector3.Right
Test.Equal(offset:Length(), 5)
Test.Near(offset:Normalized() * 10, Math.Vector3(6, 0, 8))
Test.Equal(Math.Vector3.Forward:Cross(Math.Vector3.Up), Math.Vector3.Right)
