--!nocheck
-- `Time.Wait`, which must be Lua, since the engine's functions cannot yield.
local _, suspend = ...

return function(...)
    if not coroutine.isyieldable() then
        error("Time.Wait works only in a coroutine: start one with Time.Run(function() ... end)", 2)
    end
    suspend(coroutine.running(), ...)
    coroutine.yield()
end
