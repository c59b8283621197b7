local left = Math.Quaternion.FromEuler(0, 90, 0)
Test.Near(left * Math.Vector3.Forward, -Math.Vector3.Right)
Test.Near(Math.Quaternion.Identity:Slerp(left, 0.5).eulerAngles.y, 45)
