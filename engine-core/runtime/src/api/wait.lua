--!nocheck
-- `Time.Wait`, which must be Lua, since the engine's functions cannot yield.
local helpers, suspend = ...

return function(...)
    if not coroutine.isyieldable() then
        error("Time.Wait works only in a coroutine: start one with Time.Run(function() ... end)", 2)
    elseif coroutine.running() == helpers.testCase then
        error("A test's case waits with Test.Wait, Test.Step or Test.WaitUntil, not with Time.Wait", 2)
    end
    suspend(coroutine.running(), ...)
    coroutine.yield()
end
