-- `math.random` for scripts: the world's stream in callbacks, and private ones elsewhere.
local misuse = require "wits.misuse"

---@class wits.scene.Stream SplitMix64, for numbers that must leave the world's stream alone
---@field state integer
local Stream = {}
Stream.__index = Stream

local random = {}

---@param seed number
---@return wits.scene.Stream
function random.stream(seed)
  local stream = setmetatable({}, Stream)
  stream:seed(seed)
  return stream
end

---@param seed number
function Stream:seed(seed) self.state = string.unpack("i8", string.pack("d", seed)) end

---@return integer
function Stream:bits()
  self.state = self.state + 0x9e3779b97f4a7c15
  local bits = (self.state ~ (self.state >> 30)) * 0xbf58476d1ce4e5b9
  bits = (bits ~ (bits >> 27)) * 0x94d049bb133111eb
  return bits ~ (bits >> 31)
end

---@param low? integer
---@param high? integer
---@return number
function Stream:random(low, high)
  if not (low and high) then return (self:bits() >> 11) * 2.0 ^ -53 end
  local span, mask = high - low, 0
  while math.ult(mask, span) do
    mask = mask << 1 | 1
  end
  local offset
  repeat
    offset = self:bits() & mask
  until not math.ult(span, offset)
  return low + offset
end

---@param value any
---@return integer
local function whole(value)
  local number = math.tointeger(tonumber(value))
  if not number then misuse.raise("math.random needs whole numbers, not %s", tostring(value)) end
  return number --[[@as integer]]
end

---Draws with the arguments of `math.random`.
---@param source { random: fun(self: any, low?: integer, high?: integer): number }
---@return number
function random.draw(source, m, n)
  if m == nil then return source:random() end
  if m == 0 and n == nil then return source:random(math.mininteger, math.maxinteger) end
  local low, high = n == nil and 1 or whole(m), whole(n == nil and m or n)
  if low > high then misuse.raise("math.random: the interval from %d to %d is empty", low, high) end
  return source:random(low, high)
end

return random
