-- Reads back the JSON that wits.recording.json writes.
local dkjson = require "dkjson"

local DEEPEST = 50
local SPECIAL_NUMBERS = { inf = math.huge, ["-inf"] = -math.huge, nan = 0 / 0 }

local values = {}

local function unhex(digits) return string.char(tonumber(digits, 16)) end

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
