-- One agent whose machine logs what it does, for the specs of statecharts, coroutines and trees.
--   local bob, world = chart.spawn { { "a", on = { go = "b" } }, { "b" } }
--   bob:fire("go")
--   assert.equal("-a +b", chart.log(bob))
local folder = require "spec.support.folder"
local wits = require "wits"

local chart = {}

-- Ten ticks make a second.
chart.TICK = 0.1

function chart.note(agent, text) table.insert(agent.notes, text) end

-- A callback that logs `text`.
function chart.says(text)
  return function(self) chart.note(self, text) end
end

-- What has been logged since the last call.
function chart.log(agent)
  local text = table.concat(agent.notes, " ")
  agent.notes = {}
  return text
end

function chart.leaves(agent) return table.concat(agent:states(), " ") end

-- A sense that finds the agent's field.
function chart.flag(field)
  return function(self) return self[field] end
end

-- For `local _ <close> = chart.on_close(self, text)`.
function chart.on_close(agent, text)
  return setmetatable({}, { __close = function() chart.note(agent, text) end })
end

local function log_entry(agent, name, payload)
  chart.note(agent, type(payload) == "string" and ("+%s(%s)"):format(name, payload) or "+" .. name)
end

-- A state's spec that also logs "+name", or "+name(payload)", and "-name".
function chart.logged(name, spec)
  local logged = {}
  for key, value in pairs(spec) do
    if key ~= 1 then logged[key] = value end
  end
  if spec.history then return logged end
  function logged.enter(self, payload, ...)
    log_entry(self, name, payload)
    if spec.enter then spec.enter(self, payload, ...) end
  end
  function logged.exit(self, ...)
    chart.note(self, "-" .. name)
    if spec.exit then spec.exit(self, ...) end
  end
  return logged
end

-- Takes a list of states, each with its name first, among the machine's options.
function chart.machine(states)
  local options = { think = states.think, initial = states.initial }
  options.on, options.when = states.on, states.when
  local machine = wits.machine("m", options)
  for _, state in ipairs(states) do
    machine:state(state[1], chart.logged(state[1], state))
  end
  return machine
end

-- Gives the agent, its world and its machine. What the first entry logged is in `agent.start`,
-- and the messages of faults are in `world.data.faults`, if `states.faults` allows any.
function chart.spawn(states)
  local faults, machine = {}, chart.machine(states)
  local function on_fault(fault) table.insert(faults, fault.message) end
  local world = wits.world { tick = chart.TICK, on_fault = states.faults and on_fault }
  world.data.faults = faults
  local agent = world:spawn { name = "bob", brain = machine, data = { notes = {} } }
  agent.start = chart.log(agent)
  return agent, world, machine
end

-- Fires the events in turn, and gives what that logged.
function chart.fire(agent, ...)
  for _, event in ipairs { ... } do
    agent:fire(event)
  end
  return chart.log(agent)
end

-- Steps the agent's world, and gives what that logged.
function chart.step(agent, ticks)
  agent.world:step(ticks)
  return chart.log(agent)
end

-- Starts tracing, and gives a function that returns the records since its last call.
function chart.trace(world)
  local lines = {}
  require("wits.world").internals(world).tracer:set("spec", function(record)
    local subject = record.action or record.to or record.event or record.state or record.from
    table.insert(lines, record.kind .. ":" .. subject)
  end)
  return function()
    local text = table.concat(lines, " ")
    lines = {}
    return text
  end
end

-- A tree's action that logs "name" as it starts and "/name" as it ends, for whatever reason.
function chart.job(name, seconds, result)
  return wits.tree.action(name, function(self)
    chart.note(self, name)
    local _ <close> = chart.on_close(self, "/" .. name)
    if seconds then self:wait(seconds) end
    return result
  end)
end

local HEAD = [[
local wits = require "wits"; local sense, tree = wits.sense, wits.tree
local m = wits.machine("m", { on = { stun = "stunned", poke = {} } })
local function note(self, text) table.insert(self.notes, text) end
local function state(name, spec) m:state(name, require("logged")(name, spec)) end
]]
-- A script, so that a reload can see through it to the callbacks that it wraps.
local LOGGED = [[
return function(name, spec)
  local enter, exit = spec.enter or type, spec.exit or type
  if spec.history then return spec end
  function spec.enter(self, ...) log_entry(self, name, ...) enter(self, ...) end
  function spec.exit(self, ...) table.insert(self.notes, "-" .. name) exit(self, ...) end
  return spec
end
]]
local TAIL = [[
state("stunned", { interrupt = true, on = { wake = wits.back } })
local function setup(world) world:spawn { name = "bob", brain = m, data = { notes = {} } } end
return { setup = setup }
]]

-- The same from a scene's file, in which `state(name, spec)` adds a logged state, and "stun" and
-- "wake" interrupt. Gives the agent, a function that makes edits (old, new, ...), reloads and
-- returns what that logged, and the list of faults.
function chart.load(body)
  local scene = folder { ["main.lua"] = HEAD .. body .. "\n" .. TAIL, ["logged.lua"] = LOGGED }
  local faults = {}
  local world = wits.load(scene.path, {
    tick = chart.TICK,
    on_fault = function(fault) table.insert(faults, fault.message) end,
    globals = { log_entry = log_entry, on_close = chart.on_close },
  })
  local agent = world:find("bob")
  agent.start = chart.log(agent)
  return agent,
    function(...)
      local edits = { ... }
      for i = 1, #edits, 2 do
        scene:edit("main.lua", edits[i], edits[i + 1])
      end
      scene:write("main.lua", scene:read("main.lua") .. "\n")
      assert(world:reload())
      return chart.log(agent)
    end,
    faults
end

return chart
