-- The values of a number along a log. It is read after every step, and each column of the plot
-- keeps the least and the greatest, so that a spike shows however long the run.
local Background = require "wits.app.timeline.background"

local MOST_COLUMNS = 2048
local MOST_LAG = 20 -- steps that it lets a running scene get ahead, as catching up takes a snapshot

---@alias wits.PlotColumn { low: number, high: number, first: number, last: number }

---@class wits.FieldPlot
---@field field wits.Field
---@field log wits.InputLog
---@field columns table<integer, wits.PlotColumn> from 0; none where the field was no number
---@field width integer steps in each column
---@field reached integer the last step that it has read
---@field low? number of all
---@field high? number
---@field private timeline wits.Timeline
---@field private background? wits.Background
local FieldPlot = {}
FieldPlot.__index = FieldPlot

---@param timeline wits.Timeline
---@param field wits.Field
---@return wits.FieldPlot
function FieldPlot.new(timeline, field)
  local self = { timeline = timeline, field = field, log = timeline:log() }
  self.columns, self.width, self.reached = {}, 1, -1
  return setmetatable(self, FieldPlot)
end

---@param a wits.PlotColumn?
---@param b wits.PlotColumn?
---@return wits.PlotColumn?
local function joined(a, b)
  if not (a and b) then return a or b end
  a.low, a.high, a.last = math.min(a.low, b.low), math.max(a.high, b.high), b.last
  return a
end

---Reads the step that the run is at.
---@private
function FieldPlot:read()
  local connection = self.timeline.connection
  local step, value = connection.status.steps, connection:request("field_number", self.field)
  if step // self.width >= MOST_COLUMNS then
    local columns = {}
    for i = 0, MOST_COLUMNS // 2 - 1 do
      columns[i] = joined(self.columns[2 * i], self.columns[2 * i + 1])
    end
    self.columns, self.width = columns, 2 * self.width
  end
  self.reached = step
  if not value then return end
  local at, column = step // self.width, { low = value, high = value, first = value, last = value }
  self.columns[at] = joined(self.columns[at], column)
  self.low, self.high = math.min(self.low or value, value), math.max(self.high or value, value)
end

---@private
---@param background wits.Background
function FieldPlot:catch_up(background)
  local log = self.log
  background:seek(log:arrival(math.max(self.reached, 0)))
  while self.reached < log.length do
    background.player:run_to(log:arrival(self.reached + 1))
    self:read()
    if self.reached < log.length then background:pause() end
  end
end

---@param seconds number to work for
---@param is_paused boolean whether the run is standing still
function FieldPlot:update(seconds, is_paused)
  local lag = self.log.length - self.reached
  if not self.background then
    if self.timeline.connection.status.steps == self.reached + 1 then return self:read() end
    if lag == 0 or lag < MOST_LAG and not is_paused then return end
    self.background = Background.new(self.timeline, function(work) self:catch_up(work) end)
  end
  self.background:take_turn(seconds)
  if self.background.done then self.background = nil end
end

return FieldPlot
