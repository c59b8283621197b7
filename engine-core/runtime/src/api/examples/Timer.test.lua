Test.Case("a timer repeats until it is cancelled", function()
    local ticks = 0
    local timer = Time.Every(1, function() ticks += 1 end)
    Test.Wait(2.5)
    timer:Cancel()
    Test.Wait(2)
    Test.Equal({ ticks, timer:IsActive() }, { 2, false })
end)
