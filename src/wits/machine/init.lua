-- wits.machine and a machine's methods: checks what the author wrote, and edits the blueprint.
local Blueprint = require "wits.machine.blueprint"
local check_perception = require "wits.machine.perception"
local core = require "wits.core"
local edges = require "wits.machine.edges"
local handles = require "wits.handles"
local misuse = require "wits.misuse"
local tables = require "wits.tables"

local Machine = {}

local MACHINE_KEYS =
  { think = "number", initial = "string|table", on = "table", when = "table", perception = "table" }
local HISTORY_KEYS = { parent = "string", initial = "string|table", history = "string" }
local STATE_KEYS = {
  enter = "function",
  exit = "function",
  stay = "function",
  reason = "function",
  act = "function",
  run = "function",
  tree = "any",
  on = "table",
  when = "table",
  parent = "string",
  initial = "string|table",
  parallel = "boolean",
  history = "string",
  interrupt = "boolean",
}

---@param handle any
---@return wits.Blueprint
local function blueprint_of(handle)
  if not misuse.is_a(handle, "machine") then
    misuse.raise("call a machine's methods with a colon, as in machine:state(name)")
  end
  return handles.unwrap(handle)
end

---@param machine wits.Blueprint
---@param name any
---@return wits.State
local function find(machine, name)
  local state = machine.by_name[misuse.check_name(name, "a state's name")]
  if not state then
    misuse.raise("%s: %s", machine, misuse.unknown("state", name, misuse.keys(machine.by_name)))
  end
  return state
end

---@param name string
---@param spec any
local function check_state(name, spec)
  local what = ("state '%s'"):format(name)
  misuse.check_keys(spec, STATE_KEYS, what)
  if spec.tree ~= nil and not misuse.is_a(spec.tree, "tree") then
    misuse.wrong(what .. ": tree", "a tree node", spec.tree)
  end
  if spec.parent then misuse.check_name(spec.parent, what .. ": parent") end
  if not spec.history then return end
  if spec.history ~= "shallow" and spec.history ~= "deep" then
    misuse.wrong(what .. ": history", '"shallow" or "deep"', spec.history)
  end
  for _, key in ipairs(misuse.keys(spec)) do
    if spec[key] and not HISTORY_KEYS[key] then
      misuse.raise("history %s is never active, so it cannot have '%s'", what, key)
    end
  end
end

function Machine:state(name, spec)
  local machine = blueprint_of(self)
  misuse.check_name(name, "a state's name")
  if spec == nil then spec = {} end
  check_state(name, spec)
  if machine.by_name[name] then
    misuse.raise("%s already has a state '%s', from %s", machine, name, machine.by_name[name].where)
  elseif #machine.states >= core.most_states then
    misuse.raise("%s is past the limit of %d states", machine, core.most_states)
  end
  local state = tables.merged(spec, { name = name, where = misuse.where() })
  state.initial, state.edges = edges.names(spec.initial, "initial"), edges.of(spec, state.where)
  state.tree, state.on, state.when = handles.unwrap(spec.tree), nil, nil
  machine:add(state)
  return self
end

function Machine:remove_state(name)
  local machine = blueprint_of(self)
  machine:remove(find(machine, name).name)
  return self
end

---@param state wits.State
---@param event any
---@return wits.Edge[]
local function edges_except(state, event)
  misuse.check_name(event, "an event's name")
  return tables.filter(state.edges, function(edge) return edge.event ~= event end)
end

function Machine:add_transition(from, event, edge)
  local machine = blueprint_of(self)
  local state = find(machine, from)
  local list = edges_except(state, event)
  if #list < #state.edges then misuse.raise("state '%s' already handles '%s'", from, event) end
  if state.history then misuse.raise("history state '%s' cannot have edges", from) end
  edges.add(list, event, edge, misuse.where())
  for position = #state.edges + 1, #list do
    for _, name in ipairs(list[position].to or {}) do
      find(machine, name)
    end
  end
  machine:set_edges(state, list)
  return self
end

function Machine:remove_transition(from, event)
  local machine = blueprint_of(self)
  local state = find(machine, from)
  local list = edges_except(state, event)
  if #list == #state.edges then
    local known = {}
    for _, edge in ipairs(list) do
      known[#known + 1] = edge.event
    end
    misuse.raise("state '%s': %s", from, misuse.unknown("event", event, known))
  end
  machine:set_edges(state, list)
  return self
end

return function(name, options)
  misuse.check_name(name, "a machine's name")
  if options == nil then options = {} end
  misuse.check_keys(options, MACHINE_KEYS, ("machine '%s'"):format(name))
  local think, where = options.think or 0, misuse.where()
  if think ~= think or think < 0 or think == math.huge then
    misuse.wrong("think", "a finite number that is not negative", think)
  end
  local machine = Blueprint.new {
    name = name,
    where = where,
    think = options.think,
    initial = edges.names(options.initial, "initial"),
    edges = edges.of(options, where),
    perceptions = check_perception(options.perception),
  }
  machine.handle = handles.wrap(machine, Machine)
  machine.handle.name = name
  return machine.handle
end
