--!nocheck
-- `StateMachine`. It holds names and no functions, so it runs the new code after a reload.
local _, classOf, hint = ...

local MOST_SWITCHES = 32

local function missing(_, key)
    if type(key) == "string" and key ~= "state" and key ~= "previous" and string.sub(key, 1, 1) ~= "_" then
        error(`A StateMachine has no member '{key}', only state, previous, time, Update and Switch`, 0)
    end
    return nil
end

local function describe(machine)
    return string.format("StateMachine in '%s' for %.2f s", tostring(machine.state), machine.time)
end

local Machine = setmetatable({}, { __index = missing })
local METATABLE = { __index = Machine, __tostring = describe, __metatable = false }

local function check(machine, state)
    if type(state) ~= "string" then
        error(`A state goes by its name, not by a {typeof(state)}`, 0)
    end
    local class = machine._class
    if not (class["Enter" .. state] or class["Update" .. state] or class["Exit" .. state]) then
        error(`There is no Enter{state}, Update{state} or Exit{state}, so no state '{state}'{hint(state, class)}`, 0)
    end
end

local function switch(machine, switches, state, ...)
    check(machine, state)
    if switches > MOST_SWITCHES then
        error(`The states '{machine.state}' and '{state}' lead on to others without end`, 0)
    end
    local class, owner, leaving = machine._class, machine._owner, machine.state
    local exit = leaving and not machine._isLeaving and class["Exit" .. leaving]
    if exit then
        -- An Exit that switches, or has failed, must not run again.
        machine._isLeaving = true
        exit(owner)
        if not machine._isLeaving then
            return
        end
    end
    machine.state, machine.previous, machine.time = state, leaving, 0
    machine._entered, machine._update, machine._isLeaving = state, "Update" .. state, false
    local enter = class["Enter" .. state]
    local following = enter and enter(owner, ...)
    if following then
        switch(machine, switches + 1, following)
    end
end

function Machine:Switch(state, ...)
    if type(self) ~= "table" or not self._class then
        error("Call Switch with a colon, as in machine:Switch(state)", 0)
    end
    switch(self, 1, state, ...)
end

function Machine:Update(dt)
    if type(dt) ~= "number" then
        error("Call Update with a colon and the seconds that have passed, as in machine:Update(dt)", 0)
    elseif self.state ~= self._entered then
        error(`'state' was assigned, which runs no Exit or Enter. Use machine:Switch("{self.state}")`, 0)
    end
    self.time += dt
    local update = self._class[self._update]
    local following = update and update(self._owner, dt)
    if following then
        switch(self, 1, following)
    end
end

return function(owner, state)
    local machine = setmetatable({ time = 0, _owner = owner, _class = classOf(owner) }, METATABLE)
    switch(machine, 1, state)
    return machine
end
