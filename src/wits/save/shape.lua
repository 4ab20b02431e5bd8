-- Checks the structure of what was read from a save. The checksum finds accidents; this keeps a
-- save that was altered on purpose from confusing the library.
local shape = {}

---@param what string
function shape.refuse(what) error("the save is damaged: " .. what, 0) end

---@param value any
---@param types string such as "string|nil"
---@return any value
function shape.check(value, types)
  local is_right = types:find(math.type(value) or type(value), 1, true)
    or types:find(type(value), 1, true)
  if not is_right or type(value) == "table" and debug.getmetatable(value) then
    shape.refuse "a value of the wrong type"
  end
  return value
end

---@param value any
---@param types table<string, string> by key
---@return table value
function shape.record(value, types)
  shape.check(value, "table")
  for key, allowed in next, types do
    shape.check(value[key], allowed)
  end
  return value
end

---@param value any a table
---@param key_types string
---@param types string|table<string, string> of each field; or of its own fields, if it is a record
---@return table value
function shape.each(value, key_types, types)
  local check = type(types) == "table" and shape.record or shape.check
  for key, field in next, shape.check(value, "table") do
    shape.check(key, key_types)
    check(field, types)
  end
  return value
end

return shape
