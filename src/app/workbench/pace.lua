-- Turns the wall clock into whole ticks, and the remainder into a blend between the last two.

local LONGEST_FRAME = 0.25 -- seconds; a longer gap is not made up for
local WORK_PER_FRAME = 0.04 -- seconds; a scene that needs more slows down, and the window does not
local HURRIED_SPEED = 64

---@class wits.Pace
---@field paused boolean
---@field speed number
---@field hurried? boolean whether to go as fast as it can, until the next pause
---@field private owed number ticks
---@field private cost number seconds that a tick last took
local Pace = {}
Pace.__index = Pace

---@return wits.Pace
function Pace.new() return setmetatable({ paused = false, speed = 1, owed = 1, cost = 0 }, Pace) end

---@param elapsed number seconds since the last call
---@param tick number seconds
---@return integer ticks
function Pace:due(elapsed, tick)
  if self.paused then
    self.owed = 1
    return 0
  end
  local speed = self.hurried and HURRIED_SPEED or self.speed
  local owed = self.owed + math.min(elapsed, LONGEST_FRAME) * speed / tick
  self.owed = owed % 1
  local affordable = self.cost > 0 and math.max(1, WORK_PER_FRAME / self.cost) or 1
  return math.floor(math.min(owed, affordable))
end

---@param ticks integer
---@param seconds number what they took
function Pace:spent(ticks, seconds) self.cost = seconds / ticks end

---@return number
function Pace:blend() return self.paused and 1 or self.owed end

return Pace
