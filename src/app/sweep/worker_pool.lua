-- The workers of a sweep, and the sharing of its runs among them.
local Worker = require "wits.app.cli.worker"
local lfs = require "lfs"
local process = require "wits.os.process"
local sources = require "wits.scene.sources"
local status = require "wits.app.cli.status"
local system = require "wits.os.system"

local PATIENCE = 0.2 -- seconds between signs of life

---@alias wits.Shift { worker: wits.Worker, index: integer }

---@class wits.WorkerPool
---@field sources wits.scene.Sources the one version of each file that the workers get
---@field private began integer as from `os.time`
---@field private size integer the most that work at a time
---@field private idle wits.Worker[]
---@field private shifts wits.Shift[] the runs under way
local WorkerPool = {}
WorkerPool.__index = WorkerPool

---@param size integer
---@param early integer how many to start now, so that they come up while the sweep is planned
---@return wits.WorkerPool
function WorkerPool.new(size, early)
  local idle = {}
  for position = 1, math.min(size, early) do
    idle[position] = Worker.start()
  end
  local self = { size = size, idle = idle, shifts = {}, began = os.time() }
  self.sources = sources.new(sources.disk)
  return setmetatable(self, WorkerPool)
end

function WorkerPool:__close()
  for _, worker in ipairs(self.idle) do
    worker.link:close()
  end
  for _, shift in ipairs(self.shifts) do
    shift.worker.link:close()
  end
end

---@return string? path of a file that has been saved since the workers got it
function WorkerPool:changed_file()
  for _, file in ipairs(self.sources.list) do
    if sources.disk.read(file.path) ~= file.content then return file.path end
  end
end

---Refuses a file saved during the sweep if another has changed too: the versions may not match.
---@private
---@param worker wits.Worker
---@param path string
function WorkerPool:send_file(worker, path)
  local saved = not self.sources.by_path[path] and lfs.attributes(path, "change")
  local other = saved and saved >= self.began and self:changed_file()
  if other then
    local message = "'%s' and '%s' were saved during the sweep, which cannot mix old and new"
    status.fail(status.FAULT, message, other, path)
  end
  worker:answer { self.sources:read(path) }
end

---Has one worker do a job.
---@param job string
---@return any
function WorkerPool:call(job, ...)
  self.idle[1] = self.idle[1] or Worker.start()
  local worker = self.idle[1]
  worker:ask(job, ...)
  local reply = worker:reply()
  while reply.question do
    self:send_file(worker, reply.question)
    reply = worker:reply()
  end
  if reply.failure then status.fail(reply.failure.code, "%s", reply.failure.message) end
  return reply.value
end

---@private
---@param plan wits.Plan
---@param index integer
function WorkerPool:assign(plan, index)
  local worker = table.remove(self.idle) or Worker.start()
  worker:ask("sweep.run", plan:settings_of(index), plan.seconds)
  table.insert(self.shifts, { worker = worker, index = index })
end

---@private
---@return wits.Shift? shift one whose run has ended
function WorkerPool:await()
  local links = {}
  for position, shift in ipairs(self.shifts) do
    links[position] = shift.worker.link
  end
  local position = process.ready(links, PATIENCE)
  return position and table.remove(self.shifts, position)
end

---Iterates over the runs as they end, giving each one's index, row and the files it read, and
---`false` now and then while none does. It stops at Ctrl-C.
---@param plan wits.Plan
---@param indexes integer[]
---@return fun(): integer|false|nil, wits.Row?, string[]?
function WorkerPool:perform(plan, indexes)
  local started = 0
  local function dispatch()
    while started < #indexes and #self.shifts < self.size do
      started = started + 1
      self:assign(plan, indexes[started])
    end
  end
  dispatch()
  return function()
    if not self.shifts[1] or system.signal() then return nil end
    local shift = self:await()
    if not shift then return false end
    local reply = shift.worker:reply()
    if reply.question then
      table.insert(self.shifts, shift)
      self:send_file(shift.worker, reply.question)
      return false
    end
    if reply.died and system.signal() then return nil end
    if not reply.died then table.insert(self.idle, shift.worker) end
    dispatch() -- before the row is dealt with, so that no worker waits for the disk
    local outcome = reply.value or { fault = reply.failure.message:match "[^\n]*" }
    return shift.index, plan:row_of(shift.index, outcome), outcome.read
  end
end

return WorkerPool
