-- The host's side of a run: it sends the requests, lends the disk, and rescues a run that is stuck.
local SideEffects = require "wits.app.run.side_effects"
local Watcher = require "wits.os.watcher"
local excerpt = require "wits.app.cli.excerpt"
local installation = require "wits.app.installation"
local log = require "wits.app.cli.log"
local runs = require "wits.host.run"
local system = require "wits.os.system"
require "wits.misuse" -- by which tracebacks tell the library's frames from a script's

local disk = require("wits.scene.sources").disk

local SOURCE_CONTEXT = 3 -- lines on each side of the one at fault
local NOT_STARTED = { steps = 0, ticks = 0 }
local ARENA_RESERVE = 256 * 1024 * 1024

---@class wits.Problem
---@field message string
---@field traceback? string
---@field agent? integer
---@field usage? boolean whether the command line is to blame
---@field half_done? boolean whether it stopped a reload that had begun to change the run
---@field source? wits.Excerpt

---@class wits.Session
---@field settings wits.SceneSettings
---@field status wits.RunStatus
---@field faults wits.Problem[] those not yet taken
---@field length? integer the ticks after which it is over
---@field smooth? boolean whether pictures will be blended between ticks
---@field timeline? wits.Timeline its past, if it keeps one
---@field quiet? boolean whether the run's prints, trace and faults are being dropped
---@field run wits.Run
---@field side_effects wits.SideEffects
---@field inputs wits.Inputs every file that its runs have read
---@field private read_file wits.map.Read
---@field private trace? wits.Trace
---@field private watcher wits.Watcher
---@field private drawing boolean false from a fault in `draw` until the next reload
---@field private camera? table what `draw` last asked for
---@field private stride? integer ticks that `advance_for` takes at a time
local Session = {}
Session.__index = Session

local serial = 0

---A run cannot count for itself where a number must outlast restores and restarts.
local function next_serial()
  serial = serial + 1
  return serial
end

---Adds the lines round the place that the message starts with.
---@param problem wits.Problem
---@param content_of fun(file: string): string?
local function with_source(problem, content_of)
  local file, line = problem.message:match("^([^\n]-):(%d+):")
  local content = file and content_of(file)
  problem.source = content and excerpt(content, tonumber(line) --[[@as integer]], SOURCE_CONTEXT)
    or nil
  return problem
end

---@private
function Session:with_saved_source(problem)
  return with_source(problem, function(file) return self.watcher:content_of(file) end)
end

---@param problem wits.Problem
function Session:add_fault(problem)
  local function running_source(file) return (select(2, self.run:request("source", file))) end
  table.insert(self.faults, self.faults[1] and problem or with_source(problem, running_source))
end

---Gives a request's results. When it breaks down, the timeline puts the run back as it was, and the
---results are nil and the problem.
---@param name string
---@return any, any
function Session:request(name, ...)
  local ok, first, second = self.run:request(name, ...)
  if ok then return first, second end
  local problem = { message = tostring(first), traceback = second }
  if not self.timeline then log.fail(self:with_saved_source(problem)) end
  self.timeline:recover()
  return nil, problem
end

---A request that has no way back if it breaks down.
---@param name string
---@return any
function Session:demand(name, ...)
  local ok, answer, traceback = self.run:request(name, ...)
  if not ok then log.fail { message = tostring(answer), traceback = traceback } end
  return answer
end

---@param name string one of run/past.lua's requests
---@return any
function Session:ask(name, ...) return self:demand("past", name, ...) end

---@private
function Session:read(path)
  local timeline = self.timeline
  if timeline and (timeline.sealed or timeline.player.playing) then
    return timeline.player:read(path)
  end
  local content, reason = self.read_file(path)
  self.watcher:note(path, content)
  if timeline then timeline.live:note_read(path, content, reason) end
  return content, reason
end

---Loads a scene in a new run, which takes the place of any other unless that fails.
---@param settings wits.SceneSettings
---@return wits.Problem?
function Session:load(settings)
  local run = runs.open(installation.library, "wits.host.requests", {
    read = function(path)
      local content, reason = self:read(path)
      self.inputs[path] = content or false
      return content, reason
    end,
    serial = next_serial,
    trace = function(record)
      if not self.quiet then self.trace:write(record) end
    end,
  })
  local ok, limits, problem = run:request("load", settings, self.trace ~= nil)
  if not (ok and limits) then
    run:close()
    return self:with_saved_source(ok and problem or { message = limits, traceback = problem })
  end
  -- Scripts are held to their limit more gently; this catches the rest.
  run:limit(2.0 * limits.memory + ARENA_RESERVE)
  if self.run then self.run:close() end
  self.run, self.drawing, self.status = run, true, NOT_STARTED
end

---Starts the scene again; it needs a timeline. If that fails, the old run goes on.
---@return boolean? started
---@return wits.Problem?
function Session:restart()
  local problem = self.timeline:restart()
  return not problem or nil, problem
end

---Ends the command if the scene does not load.
---@param settings wits.SceneSettings
---@param trace? wits.Trace
---@param past? boolean|wits.Take whether to keep a timeline; or a recording to play
---@param read_file? wits.map.Read in place of the disk
---@return wits.Session
function Session.open(settings, trace, past, read_file)
  local self = { settings = settings, trace = trace, watcher = Watcher.new(disk.read), faults = {} }
  self.inputs, self.read_file = {}, read_file or disk.read
  setmetatable(self, Session)
  self.side_effects = SideEffects.new(self)
  local problem
  if past then
    self.timeline = require("wits.app.timeline").new(self, past ~= true and past or nil)
    problem = self.timeline:restart()
  else
    problem = self:load(settings)
    if not problem then self:advance(0) end
  end
  if problem then log.fail(problem) end
  return self
end

function Session:__close()
  if self.timeline then self.timeline:close() end
  self.run:close()
end

---Until the result is closed, whatever the run prints, traces or faults on is dropped.
---@return table
function Session:hush()
  local quiet, faults = self.quiet, self.faults
  self.quiet, self.faults = true, {}
  runs.mute(true)
  return setmetatable({}, {
    __close = function()
      self.quiet, self.faults = quiet, faults
      runs.mute(quiet or false)
    end,
  })
end

---@param seconds number
---@return integer
function Session:ticks_in(seconds) return math.ceil(seconds / self.status.tick - 1e-6) end

---@return boolean
function Session:is_over()
  return self.status.finished or self.status.steps >= (self.length or math.huge)
end

---Runs, with no word to the timeline.
---@param ticks integer
---@param input? wits.InputEvent[]
---@return wits.RunStatus?
---@return wits.Problem? breakdown
function Session:step(ticks, input)
  local ok, state, traceback = self.run:request("advance", ticks, input, self.smooth)
  if not ok then
    return nil, self:with_saved_source { message = tostring(state), traceback = traceback }
  end
  self.status = state
  for _, fault in ipairs(state.faults) do
    self:add_fault(fault)
  end
  return state
end

---Stops early at a fault, and where the session is over.
---@param ticks integer
---@param input? wits.InputEvent[]
function Session:advance(ticks, input)
  if self.length then ticks = math.min(ticks, self.length - self.status.steps) end
  if self.timeline then
    self.timeline:advance(ticks, input or {})
  else
    local _, breakdown = self:step(ticks, input)
    if breakdown then log.fail(breakdown) end
  end
  if self.trace then self.trace:flush() end
end

---Advances by as many ticks as lately took about so long by the clock.
---@param seconds number
---@param most? integer ticks
function Session:advance_for(seconds, most)
  local stride, start = self.stride or 1, system.clock()
  local ticks = math.min(stride, most or stride)
  self:advance(ticks)
  local was_quick = system.clock() - start < seconds
  self.stride = was_quick and math.max(stride, ticks * 2) or math.max(1, ticks // 2)
end

---@return wits.Problem[]
function Session:take_faults()
  local faults = self.faults
  self.faults = {}
  return faults
end

---@param now number
---@return boolean
function Session:was_edited(now) return self.watcher:poll(now) end

---It needs a timeline.
---@return string? summary
---@return wits.Problem?
function Session:reload()
  local summary, problem = self.timeline:reload()
  if not summary then return nil, self:with_saved_source(problem) end
  self.drawing = true
  self:advance(0)
  return summary
end

---A request that calls one of the scene's callbacks, and fails if that changes a field.
---@param callback "draw"|"report"
---@param name string the request's
---@return any, wits.Problem?
function Session:observe(callback, name, ...)
  if not self:ask("has_callback", callback) then return self:request(name, ...) end
  local arguments, answer, problem = table.pack(...), nil, nil
  local change = self.side_effects:watch(callback, function()
    answer, problem = self:request(name, table.unpack(arguments, 1, arguments.n))
  end)
  if problem or not change then return answer, problem end
  local why = ("%s must not change the world, but after it %s"):format(callback, change)
  return nil, { message = self:ask("blame", callback, why) }
end

---@param options wits.PictureOptions
---@return wits.Picture
function Session:picture(options)
  options.draw = self.drawing
  local picture, problem
  if self.drawing then
    picture, problem = self:observe("draw", "picture", options)
  end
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
  local result, problem
  local function ask()
    result, problem = self:request("result")
  end
  -- A report ends the run, so a change does no harm, unless a recording then takes its last hash.
  if self.timeline then
    self.side_effects:watch({}, ask)
  else
    ask()
  end
  if problem then self:add_fault(problem) end
  return result
end

return Session
