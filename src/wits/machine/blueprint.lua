-- A machine's definition behind its handle, and the edits to it. A world compiles it on first use.
local core = require "wits.core"
local tables = require "wits.tables"
local dependents = require "wits.machine.dependents"

local filter, merged = tables.filter, tables.merged

---@class wits.State: wits.StateSpec
---@field name string
---@field where string
---@field initial? string[]
---@field tree? wits.NodeData
---@field edges wits.Edge[]

---@class wits.Blueprint
---@field name string
---@field where string
---@field think? number
---@field initial? string[]
---@field edges wits.Edge[]
---@field perceptions wits.Perception[]
---@field states wits.State[]
---@field by_name table<string, wits.State>
---@field handle wits.Machine what its author holds
---@field as_loaded? wits.Blueprint a copy from the end of the load of a scene that made it
---@field is_edited? true if it has been edited since
local Blueprint = { __name = "wits.machine" }
Blueprint.__index = Blueprint

function Blueprint:__tostring() return ("machine '%s'"):format(self.name) end

---@param fields table its name, place and options
---@return wits.Blueprint
function Blueprint.new(fields)
  fields.states, fields.by_name = {}, {}
  return setmetatable(fields, Blueprint)
end

---A machine that a world uses is edited as a copy, so that an invalid edit changes nothing. The
---copy is shallow: `change` must replace states and lists of edges, and never alter them.
---@param machine wits.Blueprint
---@param change fun(draft: wits.Blueprint) leaves `by_name` alone
---@param changed wits.State? the only state that it adds or replaces, if there is just one
local function edit(machine, change, changed)
  local is_used = dependents.any(machine)
  local draft = is_used and merged(machine, { states = tables.copy(machine.states) }) or machine
  change(draft)
  local function accept()
    machine.initial, machine.edges, machine.states = draft.initial, draft.edges, draft.states
    machine.is_edited = machine.as_loaded and true
    if not changed then machine.by_name = {} end
    for _, state in ipairs(changed and { changed } or draft.states) do
      machine.by_name[state.name] = state
    end
  end
  if is_used then return dependents.publish(machine, draft, accept) end
  accept()
end

---@param state wits.State
function Blueprint:add(state)
  edit(self, function(draft) table.insert(draft.states, state) end, state)
end

---@param machine wits.Blueprint
---@param name string
---@return table<string, true> names of the state and all that is inside it
local function subtree_of(machine, name)
  local subtree = {}
  for _, state in ipairs(machine.states) do
    local ancestor = state
    for _ = 1, core.deepest do
      if not ancestor or ancestor.name == name then break end
      ancestor = machine.by_name[ancestor.parent]
    end
    subtree[state.name] = ancestor and ancestor.name == name or nil
  end
  return subtree
end

---@param owner wits.Blueprint|wits.State
---@param removed table<string, true>
local function remove_links(owner, removed)
  local function intact(names)
    return #filter(names or {}, function(name) return removed[name] end) == 0
  end
  owner.edges = filter(owner.edges, function(edge) return intact(edge.to) end)
  if not intact(owner.initial) then owner.initial = nil end
end

---Removes a state, those inside it and the edges that lead to them.
---@param name string
function Blueprint:remove(name)
  local removed = subtree_of(self, name)
  local kept = filter(self.states, function(state) return not removed[state.name] end)
  edit(self, function(draft)
    draft.states = {}
    for position, state in ipairs(kept) do
      draft.states[position] = merged(state)
      remove_links(draft.states[position], removed)
    end
    remove_links(draft, removed)
  end)
end

---@param state wits.State
---@param edges wits.Edge[]
function Blueprint:set_edges(state, edges)
  local changed = merged(state, { edges = edges })
  for position = #self.states, 1, -1 do -- edges mostly go to the newest states
    if self.states[position] == state then
      return edit(self, function(draft) draft.states[position] = changed end, changed)
    end
  end
end

return Blueprint
