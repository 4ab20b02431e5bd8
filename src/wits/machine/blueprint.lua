-- The library's side of a machine, and the edits to it. A world compiles it on first use.
local core = require "wits.core"
local tables = require "wits.tables"
local users = require "wits.machine.dependents"

local filter, merged = tables.filter, tables.merged

---@class wits.State: wits.StateSpec
---@field name string
---@field where string
---@field initial? string[]
---@field tree? wits.NodePart
---@field edges wits.Edge[]

---@class wits.Blueprint
---@field name string
---@field where string
---@field think? number
---@field initial? string[]
---@field edges wits.Edge[]
---@field states wits.State[]
---@field by_name table<string, wits.State>
---@field handle wits.Machine what its author holds
---@field is_loaded? true once the load of a scene that made it is over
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

---A live machine is edited on the side, so that an edit which would break it changes nothing.
---Changes replace states and lists of edges, and never alter them.
---@param machine wits.Blueprint
---@param change fun(draft: wits.Blueprint) of all but `by_name`
---@param changed wits.State? the only state that it adds or replaces, if there is just one
local function edit(machine, change, changed)
  local is_live = users.any(machine)
  local draft = is_live and merged(machine, { states = tables.copy(machine.states) }) or machine
  change(draft)
  local function accept()
    machine.initial, machine.edges, machine.states = draft.initial, draft.edges, draft.states
    machine.is_edited = machine.is_loaded
    if not changed then machine.by_name = {} end
    for _, state in ipairs(changed and { changed } or draft.states) do
      machine.by_name[state.name] = state
    end
  end
  if is_live then return users.publish(machine, draft, accept) end
  accept()
end

---@param state wits.State
function Blueprint:add(state)
  edit(self, function(draft) table.insert(draft.states, state) end, state)
end

---@param machine wits.Blueprint
---@param name string
---@return table<string, true> names of the state and all that is inside it
local function family_of(machine, name)
  local family = {}
  for _, state in ipairs(machine.states) do
    local ancestor = state
    for _ = 1, core.deepest do
      if not ancestor or ancestor.name == name then break end
      ancestor = machine.by_name[ancestor.parent]
    end
    family[state.name] = ancestor and ancestor.name == name or nil
  end
  return family
end

---@param owner wits.Blueprint|wits.State
---@param gone table<string, true>
local function cut_links(owner, gone)
  local function intact(names)
    return #filter(names or {}, function(name) return gone[name] end) == 0
  end
  owner.edges = filter(owner.edges, function(edge) return intact(edge.to) end)
  if not intact(owner.initial) then owner.initial = nil end
end

---Removes a state, those inside it and the edges that lead to them.
---@param name string
function Blueprint:remove(name)
  local gone = family_of(self, name)
  local kept = filter(self.states, function(state) return not gone[state.name] end)
  edit(self, function(draft)
    draft.states = {}
    for position, state in ipairs(kept) do
      draft.states[position] = merged(state)
      cut_links(draft.states[position], gone)
    end
    cut_links(draft, gone)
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
