-- The workers of a sweep, and the sharing of its runs among them.
local Worker = require "wits.app.worker"
local process = require "wits.platform.process"
local system = require "wits.platform.system"

local PATIENCE = 0.2 -- seconds between signs of life

---@alias wits.Shift { worker: wits.Worker, index: integer }

---@class wits.Crew
---@field private size integer the most that work at a time
---@field private idle wits.Worker[]
---@field private shifts wits.Shift[] the runs under way
local Crew = {}
Crew.__index = Crew

---@param size integer
---@param early integer how many to start now, so that they come up while the sweep is planned
---@return wits.Crew
function Crew.new(size, early)
  local idle = {}
  for position = 1, math.min(size, early) do
    idle[position] = Worker.start()
  end
  return setmetatable({ size = size, idle = idle, shifts = {} }, Crew)
end

function Crew:__close()
  for _, worker in ipairs(self.idle) do
    worker.link:close()
  end
  for _, shift in ipairs(self.shifts) do
    shift.worker.link:close()
  end
end

---Has one worker do a job.
---@param job string
---@return any
function Crew:call(job, ...)
  self.idle[1] = self.idle[1] or Worker.start()
  return self.idle[1]:call(job, ...)
end

---@private
---@param plan wits.Plan
---@param index integer
function Crew:assign(plan, index)
  local worker = table.remove(self.idle) or Worker.start()
  worker:ask("sweep.run", plan:settings_of(index), plan.seconds)
  table.insert(self.shifts, { worker = worker, index = index })
end

---@private
---@return wits.Shift? shift one whose run has ended
function Crew:await()
  local links = {}
  for position, shift in ipairs(self.shifts) do
    links[position] = shift.worker.link
  end
  local position = process.ready(links, PATIENCE)
  return position and table.remove(self.shifts, position)
end

---Iterates over the runs as they end, giving each one's index and row, and `false` now and then
---while none does. It stops at Ctrl-C.
---@param plan wits.Plan
---@param indexes integer[]
---@return fun(): integer|false|nil, wits.Row?
function Crew:perform(plan, indexes)
  local started = 0
  local function hand_out()
    while started < #indexes and #self.shifts < self.size do
      started = started + 1
      self:assign(plan, indexes[started])
    end
  end
  hand_out()
  return function()
    if not self.shifts[1] or system.signal() then return nil end
    local shift = self:await()
    if not shift then return false end
    local reply = shift.worker:reply()
    if reply.died and system.signal() then return nil end
    if not reply.died then table.insert(self.idle, shift.worker) end
    hand_out() -- before the row is dealt with, so that no worker waits for the disk
    local outcome = reply.value or { fault = reply.failure.message:match "[^\n]*" }
    return shift.index, plan:row_of(shift.index, outcome)
  end
end

return Crew
