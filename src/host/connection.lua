-- The link to the debug server of a scene that runs in an arena. It sends the requests, serves the
-- scene's files, and keeps the latest status and faults.
local runs = require "wits.host.run"
require "wits.misuse" -- tracebacks find the library's folder from this module

local NOT_STARTED = { steps = 0, ticks = 0 }
local ARENA_RESERVE = 256 * 1024 * 1024
local TICKS_PER_CEILING = 30 -- a request gets its time once more for each so many that it runs
local OF_THE_GUEST = { required = true } -- a request that wits.host.guest adds

---What a connection needs of the program that opens it.
---@class wits.Client
---@field library string the folder of the Lua files
---@field instrument? string a module to attach to each world
---@field logs_actions? boolean whether agents should remember their trees' latest actions
---@field read wits.map.Read
---@field trace? fun(record: wits.Record)
---@field quote fun(problem: wits.Problem, content_of: (fun(file: string): string?)?): wits.Problem
---@field fail fun(problem: wits.Problem) ends the command

---What a run may use, whatever limits it sets for itself: the time for any one request, and the
---memory in all.
---@alias wits.Ceiling { seconds: number, memory: number }

---@class wits.Connection
---@field ceiling? wits.Ceiling for a recording, which may come from anyone
---@field settings wits.SceneSettings
---@field status wits.RunStatus
---@field faults wits.Problem[] those not yet taken
---@field inputs wits.Inputs every file that its runs have read
---@field run wits.Run
---@field client wits.Client
---@field read wits.map.Read the client's, unless something records or replays the files
---@field recover? fun() puts the run back as it was; without it, a breakdown ends the command
---@field smooth? boolean whether pictures will be blended between ticks
---@field muted? boolean whether the run's prints, trace and faults are being dropped
---@field draw_failed? boolean from a fault in `draw` until the scripts are next loaded
local Connection = {}
Connection.__index = Connection

local serial = 0

---Counted outside the arena, so that restoring or restarting a run never repeats a number.
local function next_serial()
  serial = serial + 1
  return serial
end

---@param settings wits.SceneSettings
---@param client wits.Client
---@return wits.Connection connection with no run until `load`
function Connection.new(settings, client)
  local self = { settings = settings, client = client, read = client.read, faults = {} }
  self.inputs = {}
  return setmetatable(self, Connection)
end

---Ends the command if the request takes more time than the ceiling allows.
---@private
---@param run wits.Run
---@param name string
---@return boolean ok, any, any
function Connection:send(run, name, ...)
  local ceiling, ticks = self.ceiling, name == "advance" and ... or 0
  if ceiling then run:limit_time(ceiling.seconds * (1 + ticks / TICKS_PER_CEILING)) end
  local ok, answer, detail = run:request(name, ...)
  if ceiling and not ok and answer == nil then
    local why = "the recording takes too long after tick %d: over the limit of %g s (an endless "
      .. "loop?); --limit seconds=N gives it more"
    self.client.fail { message = why:format((self.status or NOT_STARTED).ticks, ceiling.seconds) }
  end
  return ok, answer, detail
end

---Scripts are held to their limit more gently; this catches the rest.
---@param run wits.Run
---@param bytes number
local function limit_memory(run, bytes) run:limit(2.0 * bytes + ARENA_RESERVE) end

---@param run wits.Run with no scene
---@param settings wits.SceneSettings
---@return wits.Problem?
function Connection:load_into(run, settings)
  local client, most_memory = self.client, self.ceiling and self.ceiling.memory or math.huge
  if self.ceiling then limit_memory(run, most_memory) end
  local ok, limits, problem =
    self:send(run, "load", settings, client.trace ~= nil, client.instrument, client.logs_actions)
  if not (ok and limits) then
    return client.quote(ok and problem or { message = limits, traceback = problem })
  end
  limit_memory(run, math.min(limits.memory, most_memory))
end

---Loads a scene in a new run, which takes the place of any other unless that fails.
---@param settings wits.SceneSettings
---@param prepare? fun(run: wits.Run) sends requests ahead of the load
---@return wits.Problem?
function Connection:load(settings, prepare)
  local client = self.client
  local run = runs.open(client.library, "wits.host.guest", {
    read = function(_, path)
      local content, reason = self.read(path)
      self.inputs[path] = content or false
      return content, reason
    end,
    serial = next_serial,
    trace = function(_, record)
      if not self.muted then client.trace(record) end
    end,
  })
  if prepare then prepare(run) end
  local problem = self:load_into(run, settings)
  if problem then
    run:close()
    return problem
  end
  if self.run then self.run:close() end
  self.run, self.status, self.draw_failed = run, NOT_STARTED, false
end

---Gives a request's answer, or nil and a problem. A run that a reading request leaves stuck is
---restored here. After a changing one that `broke_down`, restoring it is up to the caller.
---@param name string one of wits.debug.requests
---@return any, any
function Connection:request(name, ...)
  local ok, answer, detail = self:send(self.run, name, ...)
  if ok then return answer, detail end
  -- Required only after a failure, because this loads the whole debug server.
  local request = require("wits.debug.requests")[name] or OF_THE_GUEST
  local is_stuck = detail ~= nil
  local problem = self.client.quote { message = tostring(answer), traceback = detail }
  local is_damaged = request.changes or is_stuck
  if request.required or is_damaged and not self.recover then self.client.fail(problem) end
  problem.broke_down = true
  if is_stuck and not request.changes then self.recover() end
  return nil, problem
end

---@param ticks integer
---@param input? wits.InputEvent[]
---@return wits.RunStatus?
---@return wits.Problem? breakdown
function Connection:step(ticks, input)
  local status, breakdown = self:request("advance", ticks, input, self.smooth)
  if not status then return nil, breakdown end
  self.status = status
  for _, fault in ipairs(status.faults) do
    self:add_fault(fault)
  end
  return status
end

---Only the first fault is shown with its source, as the run has it.
---@param problem wits.Problem
function Connection:add_fault(problem)
  local function running_source(file) return (self:request("source", file)) end
  if not self.faults[1] then self.client.quote(problem, running_source) end
  table.insert(self.faults, problem)
end

---@return wits.Problem[]
function Connection:take_faults()
  local faults = self.faults
  self.faults = {}
  return faults
end

---Until the result is closed, whatever the run prints, traces or faults on is dropped.
---@return table
function Connection:mute()
  local muted, faults = self.muted, self:take_faults()
  self.muted = true
  runs.mute(true)
  return setmetatable({}, {
    __close = function()
      self.muted, self.faults = muted, faults
      runs.mute(muted or false)
    end,
  })
end

return Connection
