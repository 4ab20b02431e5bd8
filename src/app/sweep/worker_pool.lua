-- The workers of a sweep or of `wits explore`, and the sharing of jobs among them.
local Worker = require "wits.app.cli.worker"
local arguments = require "wits.app.cli.arguments"
local process = require "wits.os.process"
local sources = require "wits.scene.sources"
local status = require "wits.app.cli.status"
local system = require "wits.os.system"

local MOST_JOBS = 256
local PATIENCE = 0.2 -- seconds between signs of life

---@alias wits.Shift { worker: wits.Worker, index: integer }

---@class wits.WorkerPool
---@field sources wits.scene.Sources the one version of each file that the workers get
---@field private began integer as from `os.time`
---@field size integer the most that work at a time
---@field private idle wits.Worker[]
---@field private shifts wits.Shift[] the runs under way
local WorkerPool = {}
WorkerPool.__index = WorkerPool

---@param parser table
---@param what string
function WorkerPool.declare_jobs(parser, what)
  parser
    :option("--jobs", what .. " at a time; by default, one for each core.")
    :argname("N")
    :convert(arguments.integer("--jobs", 1, MOST_JOBS))
end

---For a worker. Files come from the parent, so all have one version of each, whatever is saved.
---@return wits.map.Read
function WorkerPool.reader()
  local function read(path)
    local answer = Worker.consult(path)
    return answer[1], answer[2]
  end
  return sources.new({ read = read }):reader()
end

---@param size? integer by default, the number of cores
---@param early integer how many to start now, so that they come up while the sweep is planned
---@return wits.WorkerPool
function WorkerPool.new(size, early)
  size = size or math.min(process.cores(), MOST_JOBS)
  local idle = {}
  for position = 1, math.min(size, early) do
    idle[position] = Worker.start()
  end
  local self = { size = size, idle = idle, shifts = {}, began = os.time() }
  self.sources = sources.new(sources.disk)
  return setmetatable(self, WorkerPool)
end

---Ends workers. New ones are started when they are needed.
---@param which "busy"|"all"
function WorkerPool:dismiss(which)
  while self.shifts[1] do
    table.remove(self.shifts).worker.link:close()
  end
  while which == "all" and self.idle[1] do
    table.remove(self.idle).link:close()
  end
end

function WorkerPool:__close() self:dismiss "all" end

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
  local saved = not self.sources.by_path[path] and select(2, system.identify(path))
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
  if reply.died then table.remove(self.idle, 1) end
  if reply.failure then status.fail(reply.failure.code, "%s", reply.failure.message) end
  return reply.value
end

---@return boolean
function WorkerPool:has_room() return #self.shifts < self.size end

---@return boolean
function WorkerPool:is_busy() return self.shifts[1] ~= nil end

---@param index integer what `collect` will know it by
---@param job string
function WorkerPool:assign(index, job, ...)
  local worker = table.remove(self.idle) or Worker.start()
  worker:ask(job, ...)
  table.insert(self.shifts, { worker = worker, index = index })
end

---Waits a moment for a job to end.
---@return integer? index
---@return wits.Reply?
function WorkerPool:collect()
  local links = {}
  for position, shift in ipairs(self.shifts) do
    links[position] = shift.worker.link
  end
  local position = process.ready(links, PATIENCE)
  if not position then return nil end
  local shift = table.remove(self.shifts, position)
  local reply = shift.worker:reply()
  if reply.question then
    table.insert(self.shifts, shift)
    return self:send_file(shift.worker, reply.question)
  end
  if not reply.died then table.insert(self.idle, shift.worker) end
  return shift.index, reply
end

---Iterates over the runs as they end, giving each one's index, row and the files it read, and
---`false` now and then while none does. It stops at Ctrl-C.
---@param plan wits.Plan
---@param indexes integer[]
---@return fun(): integer|false|nil, wits.Row?, string[]?
function WorkerPool:perform(plan, indexes)
  local started = 0
  local function dispatch()
    while started < #indexes and self:has_room() do
      started = started + 1
      self:assign(indexes[started], "sweep.run", plan:settings_of(indexes[started]), plan.seconds)
    end
  end
  dispatch()
  return function()
    if not self.shifts[1] or system.signal() then return nil end
    local index, reply = self:collect()
    if not (index and reply) then return false end
    if reply.died and system.signal() then return nil end
    dispatch() -- before the row is dealt with, so that no worker waits for the disk
    local outcome = reply.value or { fault = reply.failure.message:match "[^\n]*" }
    return index, plan:row_of(index, outcome), outcome.read
  end
end

return WorkerPool
