Test.Case("a burst of sparks cleans up after itself", function()
    local hit = Test.StartEmpty():CreateEntity("Hit")
    local sparks = hit:CreateComponent("Particles", {
        autoplay = false,
        destroyWhenDone = true,
        lifetime = 0.5,
        sizeOverLife = { 1, 0 },
    })
    sparks:Emit(30)
    Test.Equal(sparks:GetCount(), 30)
    Test.WaitUntil(function() return not hit:IsValid() end, 1)
end)
