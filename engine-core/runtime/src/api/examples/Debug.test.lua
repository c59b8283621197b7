-- Show where a probe looks, and what it finds.
local V = Math.Vector3
local eye, ahead = V(0, 1.6, 0), V(0, 0, -1)
local red = Math.Color(1, 0.2, 0.2)

Debug.DrawRay(eye, ahead, 10)
Debug.DrawSphere(eye + ahead * 10, 0.25, { color = red, duration = 2 })
Debug.DrawBox(V(0, 1, 0), V(1, 2, 1), { rotation = Math.Quaternion.FromEuler(0, 45, 0) })
Debug.DrawLine(V(0, 0, 0), V(4, 0, 0))
Debug.DrawArrow(V(4, 0, 0), V(4, 0, 4))
Debug.DrawLabel(eye, "searching")

-- Arguments are checked even where nothing is drawn.
Test.Equal((pcall(Debug.DrawSphere, eye, -1)), false)
