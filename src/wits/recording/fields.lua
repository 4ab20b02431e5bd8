-- Reads and writes the fields of a container: a table, or a function, whose fields are the
-- variables that it has captured.
local fields = {}

---Stands for a table's metatable among its keys.
fields.METATABLE = {}

---@param fn function
---@return integer? index
local function find_variable(fn, wanted)
  for index = 1, debug.getinfo(fn, "u").nups do
    if debug.getupvalue(fn, index) == wanted then return index end
  end
end

---@param container table|function
---@return table # a table itself, and a copy of a function's variables by name
function fields.of(container)
  if type(container) == "table" then return container end
  local variables = {}
  for index = 1, type(container) == "function" and debug.getinfo(container, "u").nups or 0 do
    local name, value = debug.getupvalue(container, index)
    variables[name] = value
  end
  return variables
end

---@param container table|function
---@return any
function fields.get(container, key)
  if rawequal(key, fields.METATABLE) then return debug.getmetatable(container) end
  return rawget(fields.of(container), key)
end

---@param container table|function
function fields.set(container, key, value)
  if type(container) == "table" then
    rawset(container, key, value)
  else
    debug.setupvalue(container, assert(find_variable(container, key)), value)
  end
end

return fields
