-- What Luau's standard library has beyond Lua's.

---Like `type`, but it names the engine's objects, such as `"Entity"`.
---@param value any
---@return string
function typeof(value) end

---@param value number
---@param min number
---@param max number
---@return number
function math.clamp(value, min, max) end

---@param from number
---@param to number
---@param t number
---@return number
function math.lerp(from, to, t) end

---Perlin noise, from about -1 to 1.
---@param x number
---@param y? number
---@param z? number
---@return number
function math.noise(x, y, z) end

---@param value number
---@return integer
function math.round(value) end

---@param value number
---@return integer
function math.sign(value) end

---@param text string
---@param separator? string
---@return string[]
function string.split(text, separator) end

---@param list table
function table.clear(list) end

---@generic T: table
---@param original T
---@return T
function table.clone(original) end

---@generic T
---@param count integer
---@param value? T
---@return T[]
function table.create(count, value) end

---@generic T
---@param list T[]
---@param value T
---@param first? integer
---@return integer?
function table.find(list, value, first) end

---@generic T: table
---@param original T
---@return T
function table.freeze(original) end

---@param original table
---@return boolean
function table.isfrozen(original) end
