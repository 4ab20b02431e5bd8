-- How far a script got before the time limit stopped it cannot be repeated. So an overrun is
-- recorded, and played back as a fault before its tick.
local worlds = require "wits.world"

local identify = require("wits.core").identify

---@class wits.Overrun
---@field kind? "overrun" once it is an entry of an input log
---@field step integer
---@field agent? integer none for the scene's `update`
---@field message string
---@field traceback string

local overruns = {}

---@param message string
---@return boolean
function overruns.is_overrun(message) return message:find "script ran too long: " ~= nil end

---@param fault wits.Fault
---@param step integer
---@return wits.Overrun? overrun if that is what the fault was
function overruns.of(fault, step)
  if not overruns.is_overrun(fault.message) then return nil end
  local agent = fault.agent and identify(fault.agent)
  return { step = step, agent = agent, message = fault.message, traceback = fault.traceback }
end

---Has the fault of an overrun happen before its tick, with no script running into the clock.
---@param world wits.World
---@param overrun wits.Overrun
function overruns.halt(world, overrun)
  local inner = worlds.inner(world)
  local agent = overrun.agent and inner.core.agent_with_id(overrun.agent)
  local on_fault = inner.on_fault --[[@as function]]
  local function tell(fault)
    fault.message, fault.traceback = overrun.message, overrun.traceback
    fault.tick = world:ticks() + 1
    return on_fault(fault)
  end
  if not overrun.agent then
    inner.core.set_update(nil)
    return inner.core.perform(tell, {})
  end
  if not (agent and agent:state()) then return end
  inner.on_fault = tell
  local halted, reason = pcall(inner.core.halt, agent, "")
  inner.on_fault = on_fault
  if not halted then error(reason, 0) end
end

return overruns
