Test.Equal(Math.Lerp(10, 20, 0.25), 12.5)
Test.Equal(Math.DeltaAngle(350, 10), 20)
Test.Near(Math.Damp(0, 100, 10, 0.1), 63.2, 0.1)
