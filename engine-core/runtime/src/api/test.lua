--!nocheck
-- The functions of `Test` that wait or compare. A case is a coroutine, and the game takes a step whenever it yields.
local helpers, engine, scriptName, STEP_SECONDS = ...
local raise = engine.raise

local CASE_SECONDS, WAIT_SECONDS, TOLERANCE = 300, 10, 0.001
local MOST_CASES, LONGEST_TEXT, DEEPEST_TABLE, DEEPEST_CALL = 10000, 200, 100, 1000

local cases, names = {}, {}
local thread, stepsLeft, limit, isStarting

local function show(value)
    local text = if type(value) == "string" then `"{value}"` else tostring(value)
    if type(value) == "table" and not getmetatable(value) then
        text = "a table"
    elseif type(value) == "vector" then
        text = `({text})`
    end
    local cut = utf8.len(text) and utf8.offset(text, LONGEST_TEXT)
    return if cut then text:sub(1, cut - 1) .. "…" else text
end

local function take(taker, name, value, wanted, default)
    value = if value == nil then default else value
    if type(value) ~= wanted then
        raise(`{taker}: '{name}' must be a {wanted}, not {show(value)}`)
    elseif wanted == "number" and not (value >= 0) then
        raise(`{taker}: '{name}' must be 0 or more, not {value}`)
    end
    return value
end

local function needCase(taker)
    if coroutine.running() ~= thread or not coroutine.isyieldable() then
        raise(`{taker} works only in the body of a Test.Case, not in a timer, a callback or a coroutine`)
    end
end

local function stepsIn(seconds)
    return math.ceil(seconds / STEP_SECONDS - 1e-6)
end

local function step(taker, count)
    needCase(taker)
    for _ = 1, count do
        coroutine.yield()
    end
end

local Test = {}

function Test.Case(name, caseBody, options)
    if thread then
        raise("Test.Case belongs at the top level of a test, not inside a case")
    elseif names[take("Test.Case", "name", name, "string")] then
        raise(`There is already a case named {show(name)}`)
    elseif #cases == MOST_CASES then
        raise(`A test may have at most {MOST_CASES} cases`)
    end
    take("Test.Case", "body", caseBody, "function")
    options = take("Test.Case", "options", options, "table", {})
    for option in options do
        if option ~= "seconds" then
            raise(`Test.Case has no option '{option}'; it takes 'seconds'`)
        end
    end
    local seconds = take("Test.Case", "seconds", options.seconds, "number", CASE_SECONDS)
    table.insert(cases, name)
    names[name] = { body = caseBody, seconds = seconds }
end

local function start(taker, world, isEmpty)
    needCase(taker)
    engine.askForWorld(world, isEmpty)
    isStarting = true
    coroutine.yield()
    return engine.openedWorld()
end

function Test.Start(world)
    return start("Test.Start", world, false)
end

function Test.StartEmpty()
    return start("Test.StartEmpty", nil, true)
end

function Test.Step(count)
    count = take("Test.Step", "count", count, "number", 1)
    if count ~= math.floor(count) then
        raise(`Test.Step takes a whole number of steps, not {count}. Test.Wait takes seconds`)
    end
    step("Test.Step", count)
end

function Test.Wait(seconds)
    step("Test.Wait", stepsIn(take("Test.Wait", "seconds", seconds, "number")))
end

function Test.WaitUntil(condition, seconds)
    needCase("Test.WaitUntil")
    take("Test.WaitUntil", "condition", condition, "function")
    seconds = take("Test.WaitUntil", "seconds", seconds, "number", WAIT_SECONDS)
    for _ = 1, stepsIn(seconds) do
        local found = condition()
        if found then
            return found
        end
        coroutine.yield()
    end
    return condition() or raise(`The condition was still not met after {seconds} s`)
end

function Test.Press(action, seconds)
    needCase("Test.Press")
    local count = math.max(stepsIn(take("Test.Press", "seconds", seconds, "number", 0)), 1)
    Input.Simulate(take("Test.Press", "action", action, "string"), true)
    step("Test.Press", count)
    Input.Simulate(action, false)
end

local function tap(taker, control)
    for _, isDown in { true, false } do
        engine.setControl(control, isDown)
        step(taker, 1)
    end
end

function Test.Tap(control)
    needCase("Test.Tap")
    tap("Test.Tap", take("Test.Tap", "control", control, "string"))
end

function Test.Click(button)
    needCase("Test.Click")
    engine.pointAt(button)
    tap("Test.Click", "MouseLeft")
end

local function fail(note, message)
    raise(if note == nil then message else `{note}: {message}`)
end

-- In the units of Test.Near; nil if the two cannot be compared.
local function distance(a, b)
    local kind = typeof(a) == typeof(b) and typeof(a)
    if kind == "number" then
        return if a == b then 0 else math.abs(a - b)
    elseif kind and type(a) == "vector" then
        return a:Distance(b)
    elseif kind == "Quaternion" then
        -- The arc cosine of a dot product is too coarse for small angles.
        local turn = a:Inverse() * b
        return math.deg(2 * math.atan2(math.sqrt(turn.x ^ 2 + turn.y ^ 2 + turn.z ^ 2), math.abs(turn.w)))
    elseif kind == "Color" then
        return math.max(math.abs(a.r - b.r), math.abs(a.g - b.g), math.abs(a.b - b.b), math.abs(a.a - b.a))
    end
    return nil
end

local function contents(value)
    if typeof(value) == "View" then
        return table.clone(value)
    end
    return type(value) == "table" and not getmetatable(value) and value
end

-- Gives the path to a difference, and what each side has there.
local function difference(actual, expected, depth, compared)
    local left, right = contents(actual), contents(expected)
    if not (left and right) then
        return actual ~= expected and "", actual, expected
    elseif depth > DEEPEST_TABLE then
        raise(`Test.Equal compares tables at most {DEEPEST_TABLE} deep`)
    end
    compared[left] = compared[left] or {}
    if compared[left][right] then
        return false
    end
    compared[left][right] = true
    for _, side in { right, left } do
        for key in side do
            local path, found, wanted = difference(left[key], right[key], depth + 1, compared)
            if path then
                return (if type(key) == "string" then `.{key}` else `[{show(key)}]`) .. path, found, wanted
            end
        end
    end
    return false
end

function Test.Equal(...)
    if select("#", ...) < 2 then
        raise("Test.Equal needs two values: the actual one and the expected one")
    end
    local actual, expected, note = ...
    local path, found, wanted = difference(actual, expected, 1, {})
    if path then
        local place = if path == "" then "" else ` at {path}`
        local isClose = (distance(found, wanted) or math.huge) <= TOLERANCE
        local hint = if isClose then ". Test.Near allows for rounding" else ""
        fail(note, `Expected {show(wanted)}{place}, but got {show(found)}{hint}`)
    end
end

function Test.Near(actual, expected, tolerance, note)
    tolerance = take("Test.Near", "tolerance", tolerance, "number", TOLERANCE)
    if not distance(expected, expected) then
        raise(`Test.Near: 'expected' must be a number, vector, colour or rotation, not {show(expected)}`)
    end
    local apart = distance(actual, expected)
    if not (apart and apart <= tolerance) then
        local miss = if apart then string.format(", which is %.4g away", apart) else ""
        fail(note, `Expected {show(expected)} within {tolerance}, but got {show(actual)}{miss}`)
    end
end

function Test.Fails(failing, text)
    text = take("Test.Fails", "text", text, "string", "")
    local succeeded, problem = pcall(take("Test.Fails", "body", failing, "function"))
    if succeeded then
        raise("Expected an error, but there was none")
    elseif not string.find(tostring(problem), text, 1, true) then
        raise(`Expected an error with {show(text)}, but got {show(tostring(problem))}`)
    end
    return tostring(problem)
end

for name, implementation in Test do
    helpers[`Test.{name}`] = function(...)
        local first = ...
        if type(first) == "table" and rawget(first, name) == helpers[`Test.{name}`] then
            raise(`Call Test.{name} with a dot, not a colon`)
        end
        return implementation(...)
    end
end

local runner = { cases = cases }

function runner.begin(name)
    local case = names[name] or raise("The test declares other cases each time that it runs")
    thread, limit, stepsLeft = coroutine.create(case.body), case.seconds, stepsIn(case.seconds)
    helpers.testCase = thread
end

-- Tells what the case wants next.
function runner.resume(hasQuit)
    isStarting = false
    local succeeded, problem = helpers.resume(thread)
    if not succeeded then
        error(problem, 0)
    elseif coroutine.status(thread) == "dead" then
        return "end"
    elseif isStarting then
        return "start"
    elseif hasQuit then
        raise("The game has quit, so it cannot take another step")
    elseif stepsLeft == 0 then
        raise(`The case was stopped after {limit} s of its game. If it needs more, give Test.Case the option 'seconds'`)
    end
    stepsLeft -= 1
    return "step"
end

-- The innermost or outermost line of the test at which the case waits, or failed.
function runner.line(isOutermost)
    local found
    for level = 0, if thread then DEEPEST_CALL else -1 do
        local source, line = debug.info(thread, level, "sl")
        if source == scriptName and (isOutermost or not found) then
            found = line
        end
    end
    return found
end

return runner
