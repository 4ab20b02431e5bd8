-- Tells listeners what the brains of a world do. With none, tracing costs nothing.
local identify = require("wits.core").identify
local misuse = require "wits.misuse"

---@class wits.Record
---@field kind string one of KINDS
---@field tick integer
---@field agent integer its id
---@field name? string the agent's
---@field machine string
---@field from? string
---@field to? string
---@field event? string
---@field state? string
---@field action? string
---@field where? string the "file:line" of the edge
---@field node? integer the action's place in its state's tree, unless an edit of the machine waits
---@field cause? integer the place of the node that aborted it, or 0 if its state was left

---@alias wits.Listener
---| fun(record: wits.Record, edge: wits.Edge?, agent: wits.Agent, machine: wits.Blueprint)

---@class wits.Tracer
---@field private listeners table<string, wits.Listener>
---@field private world wits.World
---@field private core wits.Core
---@field private machines wits.MachineRegistry
local Tracer = {}
Tracer.__index = Tracer

-- In the order of the core's wits_trace_kind.
local KINDS = {
  "transition",
  "start",
  "handled",
  "ignored",
  "refused",
  "despawn",
  "restart",
  "removed",
  "resume",
  "action",
  "success",
  "failure",
  "abort",
}
Tracer.KINDS = KINDS

---@param world wits.World
---@param core wits.Core
---@param machines wits.MachineRegistry
---@return wits.Tracer
function Tracer.new(world, core, machines)
  return setmetatable({ world = world, core = core, machines = machines, listeners = {} }, Tracer)
end

---Sets or removes the listener of that name. Listeners are told in order of name.
---@param name string
---@param listener wits.Listener?
function Tracer:set(name, listener)
  self.listeners[name] = listener
  if not next(self.listeners) then return self.core.set_listener(nil) end
  local listeners = {}
  for position, key in ipairs(misuse.keys(self.listeners)) do
    listeners[position] = self.listeners[key]
  end
  self.core.set_listener(function(agent, from, to, event, kind, state, action, index, position, ...)
    local installed = self.machines.list[index + 1]
    local edge, id, given_name = installed.edges[position], identify(agent)
    local record = {
      kind = KINDS[kind],
      tick = self.world:ticks(),
      agent = id,
      name = given_name,
      machine = installed.machine.name,
      from = from,
      to = to,
      event = event,
      state = state,
      action = action,
      where = edge and edge.where,
    }
    if ... then
      record.node, record.cause = ...
    end
    for _, each in ipairs(listeners) do
      each(record, edge, agent, installed.machine)
    end
  end)
end

return Tracer
