-- JSON that is the same on every run, whatever order `pairs` takes, and always valid UTF-8.
local dkjson = require "dkjson"
local float_text = require "wits.float_text"
local unicode = require "wits.app.cli.unicode"

local json = {}

---Makes a table encode as an object, even when empty.
---@param fields table<string, any>
---@param order string[] of its keys
---@return table
function json.object(fields, order)
  return setmetatable(fields, { __jsontype = "object", __jsonorder = order })
end

local function is_list(values)
  for key in pairs(values) do
    if math.type(key) ~= "integer" or key < 1 or key > #values then return false end
  end
  return true
end

---@param text string JSON that dkjson is to write as it is
local function verbatim(text)
  return setmetatable({}, { __tojson = function() return text end })
end

---dkjson writes 14 digits, which do not give every number back.
local function exact(number)
  if number - number ~= 0 then return number end
  return verbatim(float_text.float(number))
end

local function sorted_within(value)
  if math.type(value) == "float" then return exact(value) end
  if type(value) ~= "table" then return value end
  if not is_list(value) then return json.sorted(value) end
  for i = 1, #value do
    value[i] = sorted_within(value[i])
  end
  return value
end

---An object with its keys in alphabetical order, as are those of the objects in it.
---@param values table plain data
---@return table
function json.sorted(values)
  local fields, order = {}, {}
  for key, value in pairs(values) do
    if fields[tostring(key)] == nil then table.insert(order, tostring(key)) end
    fields[tostring(key)] = sorted_within(value)
  end
  -- dkjson takes a table with only a number `n` for a list of that length.
  if type(fields.n) == "number" then fields.n = verbatim(dkjson.encode(fields.n)) end
  table.sort(order)
  return json.object(fields, order)
end

---@param value any
---@return string line
function json.encode(value)
  return unicode.mend(dkjson.encode(value) --[[@as string]])
end

return json
