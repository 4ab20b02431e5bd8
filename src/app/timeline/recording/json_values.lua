-- Lua's plain data as JSON that gives back exactly the same: integers apart from floats, any bytes
-- in strings, and any keys in tables.
local dkjson = require "dkjson"
local float_text = require "wits.float_text"

local DEEPEST = 50
local SPECIAL_NUMBERS = { inf = math.huge, ["-inf"] = -math.huge, nan = 0 / 0 }
local LEADING = { step = 1, kind = 2, path = 3 } -- keys that come first, for a reader's sake

local values = {}

local function encode_float(number)
  if number ~= number then return '{"$number":"nan"}' end
  if number - number ~= 0 then return ('{"$number":"%sinf"}'):format(number < 0 and "-" or "") end
  return float_text.float(number)
end

local function hex(byte) return ("%02x"):format(byte:byte()) end

local function unhex(digits) return string.char(tonumber(digits, 16)) end

local function in_order(a, b)
  if LEADING[a] or LEADING[b] then return (LEADING[a] or 4) < (LEADING[b] or 4) end
  if type(a) ~= type(b) then return type(a) < type(b) end
  return tostring(a) < tostring(b)
end

local function encode_table(container)
  local keys, parts, is_object, is_list = {}, {}, true, true
  for key in pairs(container) do
    keys[#keys + 1] = key
    if type(key) ~= "string" or not utf8.len(key) or key:find("^%$") then is_object = false end
    is_list = is_list and container[#keys] ~= nil
  end
  if is_list then
    for i, item in ipairs(container) do
      parts[i] = values.encode(item)
    end
    return "[" .. table.concat(parts, ",") .. "]"
  end
  table.sort(keys, in_order)
  for i, key in ipairs(keys) do
    local pair = is_object and "%s:%s" or "[%s,%s]"
    parts[i] = pair:format(values.encode(key), values.encode(container[key]))
  end
  return (is_object and "{%s}" or '{"$pairs":[%s]}'):format(table.concat(parts, ","))
end

---@param value any
---@return string json on one line
function values.encode(value)
  if type(value) == "table" then return encode_table(value) end
  if math.type(value) == "float" then return encode_float(value) end
  if type(value) ~= "string" then return tostring(value) end
  if utf8.len(value) then return dkjson.quotestring(value) end
  return ('{"$bytes":"%s"}'):format((value:gsub(".", hex)))
end

local function restore(value, depth)
  if type(value) ~= "table" then return value end
  assert(depth < DEEPEST)
  if value["$number"] then return assert(SPECIAL_NUMBERS[value["$number"]]) end
  if value["$bytes"] then return (value["$bytes"]:gsub("..", unhex)) end
  for key, item in pairs(value) do
    value[key] = restore(item, depth + 1)
  end
  if not value["$pairs"] then return value end
  local container = {}
  for _, pair in ipairs(value["$pairs"]) do
    container[pair[1]] = pair[2]
  end
  return container
end

local function decode(text)
  local value, after = dkjson.decode(text, 1, nil, nil, nil)
  return after > #text and restore(value, 1) or nil
end

---@param text string
---@return any value nil unless the text is one
function values.decode(text)
  local decoded, value = pcall(decode, text)
  if decoded then return value end
  if value == "not enough memory" then error(value, 0) end -- which is no sign of damage
end

return values
