-- Runs a world for the debug server: applies input, steps and reloads, and collects the faults.
local Input = require "wits.input"
local edits = require "wits.debug.edits"
local faults = require "wits.faults"
local overruns = require "wits.debug.overruns"
local packing = require "wits.packing"
local value_text = require "wits.debug.value_text"

local identify = require("wits.core").identify

---An edit, an overrun to repeat, a recorded host's calls, a key, or else the pointer in metres.
---@alias wits.InputEvent wits.Edit|{ overrun: table }|{ bytes: string }|wits.Control
---@alias wits.Control { key: string?, x: number?, y: number?, down: boolean }

---@class wits.RunStatus: wits.Status
---@field ticks integer
---@field faults wits.Problem[] since the last status
---@field overruns wits.Overrun[] likewise, also those that the scene's `on_fault` took
---@field runaway? { position: integer, message: string } an edit of the input that overran

---@class wits.Problem
---@field message string
---@field traceback? string
---@field agent? integer
---@field usage? boolean whether the command line is to blame
---@field half_done? boolean whether it stopped a reload that had begun to change the run
---@field broke_down? boolean whether the request itself raised, or got stuck
---@field source? wits.Excerpt

local driver = {}

local function add_fault(server, message)
  table.insert(server.faults, { message = tostring(message) })
end

---From now on, faults that no `on_fault` takes go into the status, and are not raised.
---@param server wits.Server
function driver.collect_faults(server)
  if server.faults then return end
  local internals = server.internals
  ---@param fault wits.Fault
  local function note_fault(fault)
    local problem = { message = fault.message, traceback = fault.traceback }
    problem.agent = fault.agent and identify(fault.agent)
    table.insert(server.faults, problem)
    if server.stepping then error(fault.message, 0) end -- makes this tick the step's last
  end
  server.faults, internals.on_fault = {}, internals.on_fault or note_fault
  faults.listen(internals, function(fault, kind)
    if kind == "time" then
      table.insert(server.overruns, overruns.of(fault, internals.core.steps()))
    end
  end)
end

---@param server wits.Server
---@param event wits.InputEvent
local function apply(server, event)
  local world, clamp = server.world, value_text.within_world
  if event.bytes then
    local played, message = pcall(server.stand_in.play, server.stand_in, event.bytes)
    if not played then add_fault(server, message) end
    return
  end
  if event.overrun then
    local halted, message = pcall(overruns.halt, world, event.overrun)
    if not halted then add_fault(server, message) end
    return
  end
  if not (event.key or event.x and event.y) then return world:set_pointer() end
  if not event.key then return world:set_pointer(clamp(event.x), clamp(event.y), event.down) end
  if not Input.known(event.key) then return end
  if event.down then return world:press(event.key) end
  world:release(event.key)
end

---@param server wits.Server
---@param edit wits.Edit
---@return string? message if it overran, or a callback that it caused did
local function apply_edit(server, edit)
  local earlier = #server.overruns
  local _, complaint = edits.apply(server, edit)
  if complaint and server.internals.core.perform_overran() then return complaint end
  return server.overruns[earlier + 1] and server.overruns[earlier + 1].message
end

---@param server wits.Server
local function step(server, ticks, smooth)
  local world, core = server.world, server.internals.core
  if not smooth then return world:step(ticks) end
  local was_finished = core.status().finished
  world:step(ticks - 1)
  if core.status().finished ~= was_finished then return end
  packing.remember(world)
  world:step()
end

---Stops early after a tick with a fault, or in which the scene finished.
---@param server wits.Server
---@param ticks integer
---@param input? wits.InputEvent[]
---@param smooth? boolean whether to prepare for pictures between the last two ticks
---@return wits.RunStatus
function driver.advance(server, ticks, input, smooth)
  driver.collect_faults(server)
  local runaway
  for position, event in ipairs(input or {}) do
    local message = (event.edit and apply_edit or apply)(server, event)
    runaway = runaway or message and { position = position, message = message }
  end
  if ticks > 0 then
    server.stepping = true
    local stepped, message = pcall(step, server, ticks, smooth)
    server.stepping = false
    if not (stepped or server.faults[1]) then add_fault(server, message) end
  end
  local status = server.internals.core.status() --[[@as wits.RunStatus]]
  status.ticks, status.faults, server.faults = server.world:ticks(), server.faults, {}
  status.overruns, server.overruns, status.runaway = server.overruns, {}, runaway
  return status
end

---@param server wits.Server
---@return string? summary
---@return wits.Problem?
function driver.reload(server)
  local scene, earlier = server.internals.scene, #server.overruns
  if not scene then return nil, { message = "reload needs a world from wits.load" } end
  driver.collect_faults(server)
  local returned, reloaded, summary = pcall(scene.reload, scene)
  local overrun = server.overruns[earlier + 1]
  if overrun then
    return nil, { message = overrun.message, traceback = overrun.traceback, half_done = true }
  end
  if returned and not reloaded then return nil, { message = tostring(summary) } end
  if returned then return summary end
  add_fault(server, reloaded)
  return "reloaded"
end

return driver
