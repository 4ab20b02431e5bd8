-- Custom properties as plain values: classes become tables, and references to objects their ids.
local properties = {}

local function to_number(property)
  local value = property.fields.value
  return tonumber(value) or property:number("value")
end

local CONVERT = {
  int = to_number,
  float = to_number,
  object = to_number,
  bool = function(property) return property:boolean("value") end,
}

---In a Lua export, a reference is `{ id = 7 }`, and a class with that member `{ ["id"] = 7 }`.
---@param value table
---@param document wits.map.Document
local function is_reference(value, document)
  if document.format ~= "lua" or document.has_id_member[value] then return false end
  return next(value) == "id" and not next(value, "id") and type(value.id) == "number"
end

---@param node wits.map.Node
---@param key string|integer
local function value_of(node, key)
  local value = node.fields[key]
  if type(value) ~= "table" then return value end
  if is_reference(value, node.document) then return value.id end
  return properties.read(node, key)
end

---Reads a list of `{ name, type, value }` (a list's items have no names), or, as in the Lua export
---and old JSON, a table of values.
---@param node wits.map.Node
---@param key (string|integer)?
---@return table<string, any>
function properties.read(node, key)
  local values = {}
  if node.fields[key or "properties"] == nil then return values end
  local source = node:child(key or "properties")
  local has_types = node.document.format ~= "lua"
  for place, fields in pairs(source.fields) do
    if
      has_types
      and type(place) == "number"
      and type(fields) == "table"
      and fields.value ~= nil
    then
      local property = source:child(place)
      local name = property:string("name", false) or place
      local convert = CONVERT[fields.type]
      property.label = ("property '%s'"):format(name)
      if convert then
        values[name] = convert(property)
      else
        values[name] = value_of(property, "value")
      end
    else
      values[place] = value_of(source, place)
    end
  end
  return values
end

---Copies what `values` lacks from `defaults`, and gives the number of values copied. As in Tiled, a
---class or list that `values` has replaces the default whole.
---@param values table
---@param defaults table
---@return integer
function properties.inherit(values, defaults)
  local count = 0
  for name, default in pairs(defaults) do
    if values[name] == nil and type(default) == "table" then
      values[name] = {}
      count = count + properties.inherit(values[name], default)
    elseif values[name] == nil then
      values[name] = default
    end
    count = count + 1
  end
  return count
end

---The name may be in any case. Before Tiled 0.16 every property was text.
---@param values table<string, any>
---@return boolean? solid nil if they do not say
function properties.are_solid(values)
  local function is_true(value) return tostring(value):lower() == "true" end
  if values.solid ~= nil then return is_true(values.solid) end
  local solid
  for name, value in pairs(values) do
    if tostring(name):lower() == "solid" then solid = solid or is_true(value) end
  end
  return solid
end

---@param values table<string, any>
---@param name string in lower case; the property's may be in any
---@return any
function properties.find(values, name)
  local found
  for key in pairs(values) do
    if tostring(key):lower() == name and (not found or key > found) then found = key end
  end
  return values[found]
end

return properties
