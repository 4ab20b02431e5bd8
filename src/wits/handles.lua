-- Opaque handles to machines, senses and tree nodes. A handle is a table that scripts may hold. The
-- data that it stands for is kept in its metatable, which they cannot reach.
local handles = {}

---@param data table its metatable gives the handle its kind.
---@param methods table?
---@return any handle
function handles.wrap(data, methods)
  local metatable = getmetatable(data)
  return setmetatable({}, {
    __name = metatable.__name,
    __tostring = metatable.__tostring,
    __index = methods,
    __data = data,
  })
end

---@param value any
---@return string? name such as "wits.agent", if the value is one of the library's objects
function handles.kind(value)
  local metatable = debug.getmetatable(value)
  local name = metatable and rawget(metatable, "__name")
  return type(name) == "string" and name:sub(1, 5) == "wits." and name or nil
end

---@param value any
---@return any data behind a handle; any other value as it is
function handles.unwrap(value)
  return handles.kind(value) and debug.getmetatable(value).__data or value
end

return handles
