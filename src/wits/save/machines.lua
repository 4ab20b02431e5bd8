-- Machines in a save. One of the scripts' goes by its name. What play made or edited is saved as
-- data, in which each function has to be one of the scripts'.
local machine_of = require "wits.machine"
local handles = require "wits.handles"
local shape = require "wits.save.shape"
local tables = require "wits.tables"

---What a save keeps of one of the scripts' machines, to tell how an edit has changed it.
---@class wits.save.MachineOutline
---@field digest integer
---@field states table<string, integer> the digest of the callbacks of each state that has some

local machines = {}

---@param catalog wits.save.Catalog
---@return table<string, wits.save.MachineOutline>
function machines.outlines(catalog)
  local outlines = {}
  for _, machine in ipairs(catalog.scripts.machines) do
    local states = {}
    for _, state in ipairs(assert(machine.as_loaded).states) do
      states[state.name] = catalog.digests:callbacks(state)
    end
    outlines[machine.name] = { digest = catalog.digests:machine(machine), states = states }
  end
  return outlines
end

---As in a reload, a new state continues a removed one if that alone had the same callbacks.
---@param outline wits.save.MachineOutline
---@param machine wits.Blueprint
---@param digests wits.save.Digests
---@return table<string, string> # from old names to new
function machines.renames(outline, machine, digests)
  local removed, renamed = {}, {}
  for name, digest in next, shape.each(outline.states, "string", "integer") do
    if not machine.by_name[name] then removed[digest] = removed[digest] == nil and name end
  end
  for _, state in ipairs(next(removed) and machine.states or {}) do
    local old = not outline.states[state.name] and removed[digests:callbacks(state)]
    if old then renamed[old] = renamed[old] or state.name end
  end
  return renamed
end

---@param machine wits.Blueprint
---@return table
function machines.describe(machine)
  return {
    name = machine.name,
    where = machine.where,
    think = machine.think,
    initial = machine.initial,
    edges = machine.edges,
    perceptions = machine.perceptions,
    states = tables.copy(machine.states),
    fields = tables.merged(machine.handle),
  }
end

local MACHINE = {
  name = "string",
  where = "string",
  think = "number|nil",
  initial = "table|nil",
  perceptions = "table",
  fields = "table",
}
local STATE = { name = "string", where = "string", parent = "string|nil", initial = "table|nil" }
local EDGE = { where = "string", event = "string|nil", to = "table|nil" }

---Gives a machine that no world has yet the states and edges that were saved. The core checks the
---rest when it compiles them.
---@param machine wits.Blueprint
---@param saved table
function machines.restore(machine, saved)
  shape.record(saved, MACHINE)
  machine.initial, machine.edges = saved.initial, shape.each(saved.edges, "integer", EDGE)
  machine.states, machine.by_name = shape.each(saved.states, "integer", STATE), {}
  for _, state in ipairs(machine.states) do
    shape.each(state.edges, "integer", EDGE)
    machine.by_name[state.name] = state
  end
  machine.is_edited = machine.as_loaded and true
end

---Turns an empty table into the handle of a machine that play made.
---@param handle table
---@param saved table
function machines.remake(handle, saved)
  local new = machine_of(shape.record(saved, MACHINE).name, { think = saved.think })
  local machine = handles.unwrap(new)
  machine.handle, machine.where, machine.perceptions = handle, saved.where, saved.perceptions
  for key, field in next, saved.fields do
    rawset(handle, key, field)
  end
  debug.setmetatable(handle, debug.getmetatable(new))
  machines.restore(machine, saved)
end

return machines
