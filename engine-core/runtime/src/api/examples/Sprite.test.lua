Test.Case("a jump holds its last frame", function()
    local sprite = Test.StartEmpty():CreateEntity("Hero"):CreateComponent("Sprite", {
        columns = 4,
        rows = 2,
        animations = {
            { name = "run", first = 1, last = 4 },
            { name = "jump", first = 5, last = 8, looping = false },
        },
    })
    sprite:Play("jump")
    Test.WaitUntil(function() return not sprite:IsPlaying() end, 1)
    Test.Equal(sprite:GetFrame(), 8)
end)
