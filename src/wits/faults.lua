-- Makes a fault from a script's error, and hands it to the listeners and to `on_fault`.
local misuse = require "wits.misuse"

local faults = {}

---Why a script was stopped: at the limit on time, at that on memory, or for any other reason.
---@alias wits.FaultKind "time"|"memory"|"error"
---@alias wits.FaultListener fun(fault: wits.Fault, kind: wits.FaultKind, property: string?)

---A listener hears of a fault before `on_fault` does, and hearing does not count as handling it.
---@param internals wits.Internals
---@param listener wits.FaultListener
function faults.listen(internals, listener) table.insert(internals.fault_listeners, listener) end

---@param internals wits.Internals
---@param fault wits.Fault
---@param kind wits.FaultKind
---@param property? string
local function deliver(internals, fault, kind, property)
  for _, listener in ipairs(internals.fault_listeners) do
    listener(fault, kind, property)
  end
  if not internals.on_fault then error(fault.message, 0) end
  internals.on_fault(fault)
end

---Where to point when the core found the fault: at the script that it called, or else its state.
---@param internals wits.Internals
---@param agent wits.Agent
---@param state string?
---@param script any
---@return string
local function origin(internals, agent, state, script)
  local machine = internals.machines.list[internals.core.machine_of(agent) + 1].machine
  local owner = machine.by_name[state]
  if type(script) == "thread" then script = owner and owner.run end
  return misuse.where_defined(script) or (owner or machine).where
end

---Agents are plain tables, so Lua itself reports a misspelt method or a setting read as a field.
---@param message string
---@param world wits.World
---@param agent wits.Agent?
---@return string
local function with_advice(message, world, agent)
  local field = message:match("a nil value %(field '([%w_]+)'%)$")
  if field and agent and pcall(agent.get, agent, field) then
    return ('%s; to read an agent\'s %s, write agent:get("%s")'):format(message, field, field)
  end
  local method = message:match("a nil value %(method '([%w_]+)'%)$")
  if not method then return message end
  local known = {}
  for _, subject in ipairs { world, agent } do
    for _, name in ipairs(misuse.keys(debug.getmetatable(subject).__index)) do
      known[#known + 1] = name
    end
  end
  local meant = misuse.unknown("method", method, known):match("did you mean '(.*)'")
  return meant and meant ~= method and ("%s; did you mean '%s'?"):format(message, meant) or message
end

---@param fault wits.Fault
---@return string
local function context(fault)
  local state = fault.state and (", state '%s'"):format(fault.state) or ""
  return ("(%s%s, tick %d)"):format(fault.agent or "in update", state, fault.tick)
end

---@param internals wits.Internals
---@param message string
---@param traceback string|false|nil nil when the core found the fault, and so has no line for it
---@param agent wits.Agent?
---@param state string?
---@param script any
---@param kind wits.FaultKind
---@param may_deliver boolean false once `on_fault` has itself kept overrunning
---@return any error for the call that caused the fault to raise
function faults.report(internals, message, traceback, agent, state, script, kind, may_deliver)
  if agent and traceback == nil then
    message = ("%s: %s"):format(origin(internals, agent, state, script), message)
  end
  message = with_advice(message, internals.world, agent)
  local fault =
    { traceback = traceback or "", agent = agent, state = state, tick = internals.world:ticks() }
  fault.message = ("%s %s"):format(message, context(fault))
  local recorded = internals.recorded_fault
  if recorded then
    fault.message, fault.traceback, fault.tick = recorded.message, recorded.traceback, recorded.tick
    internals.recorded_fault, kind = nil, "time"
  end
  if not may_deliver then return fault.message end
  local handled, problem = pcall(deliver, internals, fault, kind)
  if not handled then return problem end
end

---A property changes nothing, so a replay need not treat its overrun differently from an error.
---@param internals wits.Internals
---@param property string such as "always 'the door is shut'"
---@param message string
---@param traceback string? none if it ran, and was false
---@return any error for the step to raise
function faults.report_property(internals, property, message, traceback)
  local fault = { traceback = traceback or "", tick = internals.world:ticks() }
  local place = traceback and ("in %s, "):format(property) or ""
  message = traceback and with_advice(message, internals.world) or message
  fault.message = ("%s (%stick %d)"):format(message, place, fault.tick)
  local handled, problem = pcall(deliver, internals, fault, "error", property)
  if not handled then return problem end
end

---Repeats a recorded overrun just before its tick, without running the script that overran.
---@param internals wits.Internals
---@param agent wits.Agent? nil for the scene's `update`
---@param message string
---@param traceback string
function faults.replay_overrun(internals, agent, message, traceback)
  local fault = { message = message, traceback = traceback, tick = internals.world:ticks() + 1 }
  if agent then
    internals.recorded_fault = fault
    return internals.core.halt(agent, "")
  end
  internals.core.set_update(nil)
  internals.core.perform(deliver, internals, fault, "time")
end

return faults
