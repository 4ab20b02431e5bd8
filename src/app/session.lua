-- The host's side of a run: it sends the requests, lends the disk, and rescues a run that is stuck.
local Watcher = require "wits.app.watcher"
local installation = require "wits.app.installation"
local log = require "wits.app.log"
local runs = require "wits.run"
local system = require "wits.platform.system"
require "wits.misuse" -- by which tracebacks tell the library's frames from a script's

local disk = require("wits.scene.sources").disk

local CHECKPOINT_SHARE = 0.02 -- of the time goes on them
local SOURCE_CONTEXT = 3 -- lines on each side of the one at fault
local ARENA_RESERVE = 256 * 1024 * 1024

---@class wits.Problem
---@field message string
---@field traceback? string
---@field agent? integer
---@field usage? boolean whether the command line is to blame
---@field source? { first: integer, line: integer, lines: string[] }

---@class wits.Session
---@field settings wits.SceneSettings
---@field status wits.RunStatus
---@field faults wits.Problem[] those not yet taken
---@field length? integer the ticks after which it is over
---@field smooth? boolean whether pictures will be blended between ticks
---@field private run wits.Run
---@field private trace? wits.Trace
---@field private watcher wits.Watcher
---@field private checkpoint? wits.Snapshot
---@field private checkpoint_due number
---@field private keys table<string, wits.InputEvent> the last word on each
---@field private drawing boolean false from a fault in `draw` until the next reload
---@field private camera? table what `draw` last asked for
local Session = {}
Session.__index = Session

local serial = 0

---A run cannot count for itself where a number must outlast restores and restarts.
local function next_serial()
  serial = serial + 1
  return serial
end

local function excerpt(content, line)
  local source, number = { first = math.max(1, line - SOURCE_CONTEXT), line = line, lines = {} }, 0
  for text in content:gsub("^\u{FEFF}", ""):gsub("[^\n]$", "%0\n"):gmatch("(.-)\r?\n") do
    number = number + 1
    if number > line + SOURCE_CONTEXT then break end
    if number >= source.first then table.insert(source.lines, text:sub(1, 200)) end
  end
  return source
end

---Adds the lines round the place that the message starts with.
---@param problem wits.Problem
---@param content_of fun(file: string): string?
local function with_source(problem, content_of)
  local file, line = problem.message:match("^([^\n]-):(%d+):")
  local content = file and content_of(file)
  problem.source = content and excerpt(content, tonumber(line)) or nil
  return problem
end

---@private
function Session:with_saved_source(problem)
  return with_source(problem, function(file) return self.watcher:content_of(file) end)
end

---@private
---@param problem wits.Problem
function Session:add_fault(problem)
  local function running_source(file) return (select(2, self.run:request("source", file))) end
  table.insert(self.faults, self.faults[1] and problem or with_source(problem, running_source))
end

---Gives a request's results. When it breaks down, the run goes back to its checkpoint, and the
---results are nil and the problem.
---@private
function Session:request(name, ...)
  local ok, first, second = self.run:request(name, ...)
  if ok then return first, second end
  local problem = { message = tostring(first), traceback = second }
  if not self.checkpoint then log.fail(self:with_saved_source(problem)) end
  self.run:restore(self.checkpoint)
  self.status = select(2, assert(self.run:request("advance", 0, self.keys)))
  return nil, problem
end

---Starts the scene in a new run, which takes the place of any other unless that fails.
---@return boolean? started
---@return wits.Problem?
function Session:restart()
  local run = runs.open(installation.library, "wits.run.requests", {
    read = function(path)
      local content, reason = disk.read(path)
      self.watcher:note(path, content)
      return content, reason
    end,
    serial = next_serial,
    trace = function(record) self.trace:write(record) end,
  })
  local ok, limits, problem = run:request("load", self.settings, self.trace ~= nil)
  if not (ok and limits) then
    run:close()
    return nil, self:with_saved_source(ok and problem or { message = limits, traceback = problem })
  end
  -- Scripts are held to their limit more gently; this catches the rest.
  run:limit(2.0 * limits.memory + ARENA_RESERVE)
  if self.run then self.run:close() end
  self.run, self.checkpoint, self.checkpoint_due, self.drawing = run, nil, 0, true
  self:advance(0, self.keys)
  return true
end

---Ends the command if the scene does not load.
---@param settings wits.SceneSettings
---@param trace? wits.Trace
---@return wits.Session
function Session.open(settings, trace)
  local self = { settings = settings, trace = trace, watcher = Watcher.new(disk.read) }
  self.faults, self.keys = {}, {}
  local _, problem = setmetatable(self, Session):restart()
  if problem then log.fail(problem) end
  return self
end

function Session:__close() self.run:close() end

---@param seconds number
---@return integer
function Session:ticks_in(seconds) return math.ceil(seconds / self.status.tick - 1e-6) end

---@return boolean
function Session:is_over()
  return self.status.finished or self.status.steps >= (self.length or math.huge)
end

---Stops early at a fault, and where the session is over.
---@param ticks integer
---@param input? wits.InputEvent[]
function Session:advance(ticks, input)
  for _, event in pairs(input or {}) do
    if event.key then self.keys[event.key] = event end
  end
  if self.length then ticks = math.min(ticks, self.length - self.status.steps) end
  local state, problem = self:request("advance", ticks, input, self.smooth)
  self.status = state or self.status
  for _, fault in ipairs(state and state.faults or { problem }) do
    self:add_fault(fault)
  end
  if self.trace then self.trace:flush() end
end

---@return wits.Problem[]
function Session:take_faults()
  local faults = self.faults
  self.faults = {}
  return faults
end

---Call often, and a script that gets stuck costs only the ticks since the last checkpoint.
function Session:keep_checkpoint()
  local start = system.clock()
  if start < self.checkpoint_due then return end
  self.checkpoint = self.run:snapshot(self.checkpoint)
  self.checkpoint_due = start + math.min((system.clock() - start) / CHECKPOINT_SHARE, 2)
end

---@param now number
---@return boolean
function Session:was_edited(now) return self.watcher:poll(now) end

---@return string? summary
---@return wits.Problem?
function Session:reload()
  self.checkpoint_due = 0
  self:keep_checkpoint()
  local summary, problem = self:request("reload")
  if not summary then return nil, self:with_saved_source(problem) end
  self.drawing, self.checkpoint_due = true, 0
  self:advance(0)
  return summary
end

---@param options wits.PictureOptions
---@return wits.Picture
function Session:picture(options)
  options.draw = self.drawing
  local picture, problem = self:request("picture", options)
  if problem then
    self:add_fault(problem)
    self.drawing, options.draw = false, false
  end
  picture = picture or assert(self:request("picture", options))
  if self.drawing then self.camera = picture.camera end
  picture.camera = self.camera
  return picture
end

---@param options wits.LabelOptions
---@return wits.Label[]
---@return wits.Label? selection
function Session:labels(options)
  local labels, selection_or_problem = self:request("labels", options)
  if labels then return labels, selection_or_problem end
  self:add_fault(selection_or_problem)
  return {}
end

---@return wits.Outline[]
function Session:outlines() return (assert(self:request("outlines"))) end

---@param name string a function of the instrument that the settings named
---@return any
function Session:consult(name, ...)
  local reading, problem = self:request("instrument", name, ...)
  if problem then log.fail(problem) end
  return reading
end

---@return { ticks: integer, hash: string, transitions: integer, report: table }?
function Session:result()
  local result, problem = self:request("result")
  if problem then self:add_fault(problem) end
  return result
end

return Session
