-- What a run does for its host. A request that fails through a script gives nil and a wits.Problem.
local Input = require "wits.input"
local edits = require "wits.debug.edits"
local host = require "wits.host.callback"
local inspect = require "wits.debug.inspection"
local packing = require "wits.host.packing"
local params = require "wits.debug.params"
local past = require "wits.debug.replay"
local report_of = require "wits.debug.report"
local scenes = require "wits.scene"
local sight = require "wits.debug.picture"
local transcript = require "wits.debug.transcript"
local values = require "wits.debug.value_text"
local worlds = require "wits.world"

local identify = require("wits.core").identify

---An edit, an overrun to repeat, a key, or else the pointer in metres.
---@alias wits.InputEvent wits.Edit|{ overrun: table }|wits.Control
---@alias wits.Control { key: string?, x: number?, y: number?, down: boolean }

---@class wits.RunStatus: wits.Status
---@field ticks integer
---@field faults wits.Problem[] since the last status
---@field overruns wits.Overrun[] likewise, also those that the scene's `on_fault` took
---@field runaway? { position: integer, message: string } an edit of the input that overran

local requests = {}

local world ---@type wits.World
local inner ---@type wits.Inner
local instrument ---@type table
local faults, overruns, stepping = {}, {}, false

---@param fault wits.Fault
local function note_fault(fault)
  local agent = fault.agent and identify(fault.agent)
  table.insert(faults, { message = fault.message, traceback = fault.traceback, agent = agent })
  if stepping then error(fault.message, 0) end -- makes this tick the step's last
end

local function problem(message) return nil, { message = tostring(message) } end

local function add_fault(message) table.insert(faults, { message = tostring(message) }) end

local disk = { read = function(path) return host("read", path) end }

---@param settings wits.SceneSettings
---@param traced boolean whether the host wants to hear what the brains do
---@return wits.Limits?
---@return wits.Problem?
function requests.load(settings, traced)
  local loaded, result = pcall(scenes.load, settings.scene, {
    seed = settings.seed,
    threads = settings.threads,
    path = settings.path,
    limits = settings.limits,
    interactive = settings.interactive,
    globals = { print = transcript.print },
    setup = false,
  }, disk)
  if not loaded then return problem(result) end
  world, inner, transcript.world = result, worlds.inner(result), result

  local overrides, reason = params.read(settings.set, world.params)
  if not overrides then return nil, { message = reason, usage = true } end
  local on_fault = inner.on_fault or note_fault
  function inner.on_fault(fault)
    overruns[#overruns + 1] = past.overrun_in(fault, inner.core.steps())
    return on_fault(fault)
  end
  if traced then inner.tracer:set("trace", function(record) host("trace", record) end) end
  if settings.instrument then
    instrument = require("wits.app." .. settings.instrument .. ".instrument").attach(world)
  end
  -- Loading left this out, as overrides need the defaults and a trace needs the first entries.
  local ready, message = pcall(inner.scene.set_up, inner.scene, overrides)
  if not ready then return problem(message) end
  if instrument then instrument:ready() end
  return inner.limits
end

---@param event wits.InputEvent
local function apply(event)
  if event.overrun then
    local halted, message = pcall(past.halt, world, event.overrun)
    if not halted then add_fault(message) end
    return
  end
  if not event.key then
    return world:set_pointer(values.within_world(event.x), values.within_world(event.y), event.down)
  end
  if not Input.known(event.key) then return end
  if event.down then return world:press(event.key) end
  world:release(event.key)
end

---@param edit wits.Edit
---@return string? message if it overran, or a callback that it caused did
local function apply_edit(edit)
  local earlier = #overruns
  local _, complaint = edits.apply(world, edit)
  if complaint and past.is_overrun(complaint) then return complaint end
  return overruns[earlier + 1] and overruns[earlier + 1].message
end

local function step(ticks, smooth)
  if not smooth then return world:step(ticks) end
  local was_finished = inner.core.status().finished
  world:step(ticks - 1)
  if inner.core.status().finished ~= was_finished then return end
  packing.remember(world)
  world:step()
end

---Stops early after a tick with a fault, or in which the scene finished.
---@param ticks integer
---@param input? wits.InputEvent[]
---@param smooth? boolean whether to prepare for pictures between the last two ticks
---@return wits.RunStatus
function requests.advance(ticks, input, smooth)
  local runaway
  for position, event in ipairs(input or {}) do
    local message = (event.edit and apply_edit or apply)(event)
    runaway = runaway or message and { position = position, message = message }
  end
  if ticks > 0 then
    stepping = true
    local stepped, message = pcall(step, ticks, smooth)
    stepping = false
    if not (stepped or faults[1]) then add_fault(message) end
  end
  local status = inner.core.status() --[[@as wits.RunStatus]]
  status.ticks, status.faults, faults = world:ticks(), faults, {}
  status.overruns, overruns, status.runaway = overruns, {}, runaway
  return status
end

---@return string? summary
---@return wits.Problem?
function requests.reload()
  local earlier = #overruns
  local returned, reloaded, summary = pcall(world.reload, world)
  local overrun = overruns[earlier + 1]
  if overrun then
    return nil, { message = overrun.message, traceback = overrun.traceback, half_done = true }
  end
  if returned and not reloaded then return problem(summary) end
  if returned then return summary end
  add_fault(reloaded)
  return "reloaded"
end

---@param file string as messages name it
---@return string?
function requests.source(file) return inner.scene:source(file) end

---@param name string one of past.requests
function requests.past(name, ...) return past.requests[name](world, ...) end

function requests.picture(options) return sight.picture(world, options) end

function requests.labels(options) return sight.labels(world, options) end

function requests.inspect(question, ...) return inspect(world, question, ...) end

---@return wits.Outline[]
function requests.outlines()
  local outline, outlines = require "wits.machine.outline", {}
  for position, machine in ipairs(outline.machines(inner)) do
    outlines[position] = outline.of(machine)
  end
  return outlines
end

---@param name string a function of the instrument that the settings named
function requests.instrument(name, ...) return instrument[name](instrument, ...) end

function requests.result()
  local hash = world:hash() -- first, in case `report` changes a field
  local reported, report = pcall(report_of, world)
  if not reported then return problem(report) end
  local transitions = inner.core.status().transitions
  return { ticks = world:ticks(), hash = hash, transitions = transitions, report = report }
end

return requests
