-- How far a script got before the time limit stopped it cannot be repeated. So an overrun is
-- recorded, and played back as a fault before its tick.
local faults = require "wits.faults"
local worlds = require "wits.world"

local identify = require("wits.core").identify

---@class wits.Overrun
---@field kind? "overrun" once it is an entry of an input log
---@field step integer
---@field agent? integer none for the scene's `update`
---@field message string
---@field traceback string

local overruns = {}

---@param fault wits.Fault
---@param step integer
---@return wits.Overrun
function overruns.of(fault, step)
  local agent = fault.agent and identify(fault.agent)
  return { step = step, agent = agent, message = fault.message, traceback = fault.traceback }
end

---Has the fault of an overrun happen before its tick, with no script running into the clock.
---@param world wits.World
---@param overrun wits.Overrun
function overruns.halt(world, overrun)
  local internals = worlds.internals(world)
  local agent = overrun.agent and internals.core.agent_with_id(overrun.agent)
  if overrun.agent and not (agent and agent:state()) then return end
  faults.replay_overrun(internals, agent, overrun.message, overrun.traceback)
end

return overruns
