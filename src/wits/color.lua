-- Colours as scripts write them.
local misuse = require "wits.misuse"

local color = {}

-- Chosen to read well on the viewer's dark ground.
local NAMES = {
  black = 0x000000,
  white = 0xffffff,
  gray = 0x8b949e,
  grey = 0x8b949e,
  silver = 0xc9d1d9,
  red = 0xf2544b,
  maroon = 0x9c2f3a,
  orange = 0xf5933c,
  gold = 0xf0c040,
  yellow = 0xf7e463,
  olive = 0x9a9a3a,
  lime = 0xa6e34d,
  green = 0x45c060,
  teal = 0x2bb3a3,
  cyan = 0x56d8e8,
  blue = 0x4a90f5,
  navy = 0x2c4a9a,
  purple = 0xa070f0,
  violet = 0xc59bf7,
  magenta = 0xe858d0,
  pink = 0xf79ac0,
  brown = 0xa5714a,
}

local FORMS = 'a colour must be "#rrggbb", a name or { r, g, b } from 0 to 1, not '

---@param text string
---@return integer?, string?
local function from_text(text)
  local digits = text:match("^#(%x+)$") or ""
  if #digits == 6 then return tonumber(digits .. "ff", 16) end
  if #digits == 8 then return tonumber(digits, 16) end
  if text:find("^#") then return nil, FORMS .. misuse.describe(text) end
  local named = NAMES[text:lower()]
  if named then return named << 8 | 0xff end
  return nil, misuse.unknown("colour", text, misuse.keys(NAMES))
end

---@param channels table
---@return integer?, string?
local function from_channels(channels)
  local packed = 0
  for position = 1, 4 do
    local channel = rawget(channels, position) or position == 4 and 1 or nil
    if type(channel) ~= "number" or channel ~= channel or channel < 0 or channel > 1 then
      return nil, FORMS .. "a table with " .. misuse.describe(channel)
    end
    packed = packed << 8 | math.floor(channel * 255 + 0.5)
  end
  return packed
end

---@param value any
---@return integer? color as 0xRRGGBBAA
---@return string? reason
function color.parse(value)
  if type(value) == "string" then return from_text(value) end
  if type(value) == "table" then return from_channels(value) end
  return nil, FORMS .. misuse.describe(value)
end

return color
