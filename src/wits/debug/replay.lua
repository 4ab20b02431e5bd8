-- What a timeline asks of a run.
local definition = require "wits.scene.definition"
local edits = require "wits.debug.edits"
local packing = require "wits.host.packing"
local params = require "wits.debug.params"
local transcript = require "wits.debug.transcript"
local values = require "wits.debug.value_text"
local worlds = require "wits.world"

local identify = require("wits.core").identify

---@class wits.Overrun
---@field kind? "overrun" once it is an entry of a take
---@field step integer
---@field agent? integer none for the scene's `update`
---@field message string
---@field traceback string

local past = {}

---@param message string
---@return boolean
function past.is_overrun(message) return message:find("script ran too long: ", 1, true) ~= nil end

---@param fault wits.Fault
---@param step integer
---@return wits.Overrun? overrun if that is what the fault was
function past.overrun_in(fault, step)
  if not past.is_overrun(fault.message) then return nil end
  local agent = fault.agent and identify(fault.agent)
  return { step = step, agent = agent, message = fault.message, traceback = fault.traceback }
end

---Has the fault of an overrun happen before its tick, with no script running into the clock.
---@param world wits.World
---@param overrun wits.Overrun
function past.halt(world, overrun)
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

---Each of these is a request, and gets the world first.
past.requests = {}

---@param world wits.World
function past.requests.hash(world) return world:hash() end

past.requests.places, past.requests.edit = packing.places, edits.apply

---@param world wits.World
---@return wits.Census
function past.requests.census(world) return require("wits.debug.state_diff").take(world) end

---@param world wits.World
---@param key string
function past.requests.has_callback(world, key)
  return worlds.inner(world).scene.scripts.definition[key] ~= nil
end

---@param world wits.World
---@param key string one of the scene's callbacks
---@param why string
---@return string message with that callback's place
function past.requests.blame(world, key, why)
  return definition.blame(worlds.inner(world).scene.scripts, key, why)
end

---Tells the console of an edit that has been undone.
---@param edit wits.Edit
---@param message string
function past.requests.refuse(_, edit, message)
  if edit.edit == "console" then transcript.add("command", edit.code) end
  transcript.add("error", message .. "; nothing was changed")
end

---@class wits.Biography
---@field name? string
---@field findable boolean whether `world:find` gives it for that name
---@field states string[]
---@field history { tick: integer, from: string, to: string }[]
---@field since integer the tick when it entered its state

---@param world wits.World
---@param id integer
---@return wits.Biography?
function past.requests.biography(world, id)
  local core = worlds.inner(world).core
  local agent = core.agent_with_id(id)
  if not agent then return nil end
  local name, seconds = values.name_of(agent), agent:state() and agent:time_in_state() or 0
  return {
    name = name,
    findable = name ~= nil and world:find(name) == agent,
    states = agent:states(),
    history = agent:history(),
    since = world:ticks() - math.floor(seconds / core.status().tick + 0.5),
  }
end

---@param world wits.World
---@param id integer
---@return integer? tick the latest in which that agent's think was due
function past.requests.last_think(world, id)
  local inner = worlds.inner(world)
  local agent = inner.core.agent_with_id(id)
  if not (agent and agent:state()) then return nil end
  local seconds = inner.brains.list[inner.core.machine_of(agent) + 1].machine.think or 0
  local ticks = math.max(1, math.ceil(seconds / inner.core.status().tick - 1e-6))
  return world:ticks() - (world:ticks() - id) % ticks
end

---This one spoils the run, which has to be restored after it.
function past.requests.explain(world, id) return require "wits.debug.explain"(world, id) end

---@param world wits.World
---@param words table<string, string> as `--set` gave them
---@return table<string, any>? values
function past.requests.params(world, words) return (params.read(words, world.params)) end

return past
