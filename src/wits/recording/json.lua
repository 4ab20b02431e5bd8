-- Lua's plain data as JSON that gives back exactly the same: integers apart from floats, any bytes
-- in strings, and any keys in tables. An engine's Lua state need not have a JSON library.
local float_text = require "wits.float_text"

local json = {}

local LEADING = { step = 1, kind = 2, path = 3 } -- keys that come first, for a reader's sake
local ESCAPES = { ['"'] = '\\"', ["\\"] = "\\\\", ["\n"] = "\\n", ["\r"] = "\\r", ["\t"] = "\\t" }

local function encode_float(number)
  if number ~= number then return '{"$number":"nan"}' end
  if number - number ~= 0 then return ('{"$number":"%sinf"}'):format(number < 0 and "-" or "") end
  return float_text.float(number)
end

local function hex(byte) return ("%02x"):format(byte:byte()) end

local function escape(byte) return ESCAPES[byte] or ("\\u00" .. hex(byte)) end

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
      parts[i] = json.encode(item)
    end
    return "[" .. table.concat(parts, ",") .. "]"
  end
  table.sort(keys, in_order)
  for i, key in ipairs(keys) do
    local pair = is_object and "%s:%s" or "[%s,%s]"
    parts[i] = pair:format(json.encode(key), json.encode(container[key]))
  end
  return (is_object and "{%s}" or '{"$pairs":[%s]}'):format(table.concat(parts, ","))
end

---@param value any
---@return string json on one line
function json.encode(value)
  if type(value) == "table" then return encode_table(value) end
  if math.type(value) == "float" then return encode_float(value) end
  if type(value) ~= "string" then return tostring(value) end
  if utf8.len(value) then return '"' .. value:gsub('[\0-\31"\\\127]', escape) .. '"' end
  return ('{"$bytes":"%s"}'):format((value:gsub(".", hex)))
end

return json
