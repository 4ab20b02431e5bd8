-- What authors hold of a machine, a sense or a tree node: a table with none of the library's data
-- in it. That data is in its metatable, which scripts cannot reach.
local handles = {}

---@param inside table the library's side. Its metatable gives the handle its kind.
---@param methods table?
---@return any handle
function handles.wrap(inside, methods)
  local own = getmetatable(inside)
  return setmetatable(
    {},
    { __name = own.__name, __tostring = own.__tostring, __index = methods, __inside = inside }
  )
end

---@param value any
---@return string? name such as "wits.agent", if the value is one of the library's objects
function handles.kind(value)
  local metatable = debug.getmetatable(value)
  local name = metatable and rawget(metatable, "__name")
  return type(name) == "string" and name:sub(1, 5) == "wits." and name or nil
end

---@param value any
---@return any inside of a handle; any other value as it is
function handles.inside(value)
  return handles.kind(value) and debug.getmetatable(value).__inside or value
end

return handles
