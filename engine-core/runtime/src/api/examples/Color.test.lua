local red = Math.Color.FromHex("#FF0000")
Test.Equal(red * 0.5, Math.Color(0.5, 0, 0))
Test.Near(red:Lerp(Math.Color.White, 0.5), Math.Color(1, 0.5, 0.5))
