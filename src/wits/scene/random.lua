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
---@param second? integer
function Stream:seed(seed, second)
  self.state = string.unpack("i8", string.pack("d", seed)) ~ (second or 0) * 0xd1342543de82ef95
end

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
---@param name string of the function that takes it
---@return integer
local function whole(value, name)
  local number = math.tointeger(tonumber(value or ""))
  if not number then misuse.raise("%s needs whole numbers, not %s", name, tostring(value)) end
  return number --[[@as integer]]
end

---Draws with the arguments of `math.random`.
---@param source { random: fun(self: any, low?: integer, high?: integer): number }
---@return number
function random.draw(source, ...)
  local count, m, n = select("#", ...), ...
  if count > 2 then misuse.raise "math.random: wrong number of arguments" end
  if m == nil and n == nil then return source:random() end
  local low, high = 1, whole(m, "math.random")
  if n ~= nil then
    low, high = high, whole(n, "math.random")
  elseif high == 0 then
    low, high = math.mininteger, math.maxinteger
  end
  if low > high then misuse.raise("math.random: the interval from %d to %d is empty", low, high) end
  return source:random(low, high)
end

---The two seeds that `math.randomseed` takes from its arguments. Where Lua would make them up
---from the clock, these are always the same.
---@param fallback number
---@return number first
---@return integer second
function random.seeds(fallback, first, second)
  local number = first == nil and fallback or tonumber(first)
  if not number then misuse.wrong("math.randomseed: the seed", "a number", first) end
  ---@cast number number
  return math.tointeger(number) or number, whole(second or 0, "math.randomseed")
end

return random
