-- wits.machine: a machine as its author defines and edits it. A world compiles it on first use.
local core = require "wits.core"
local edges = require "wits.edges"
local misuse = require "wits.misuse"
local users = require "wits.users"

---@class wits.MachineOptions
---@field think? number seconds between thinks; every tick by default
---@field initial? string|string[]
---@field on? wits.On applies in every state
---@field when? wits.RuleSpec[] applies in every state

---@class wits.StateSpec
---@field enter? fun(self: wits.Agent, payload: any, from: string?, event: string?)
---@field exit? fun(self: wits.Agent, to: string?, event: string?)
---@field stay? fun(self: wits.Agent, dt: number) every tick
---@field reason? fun(self: wits.Agent, dt: number): string?, any every think; may return an event
---@field act? fun(self: wits.Agent, dt: number) every think, after `reason`
---@field run? fun(self: wits.Agent, payload: any): string?, any a coroutine, started after `enter`
---@field tree? wits.Node ticked every think
---@field on? wits.On
---@field when? wits.RuleSpec[]
---@field parent? string
---@field initial? string|string[]
---@field parallel? boolean all its children are active at once
---@field history? "shallow"|"deep" stands for where its parent last was
---@field interrupt? boolean entering it suspends the active states

---@class wits.State: wits.StateSpec
---@field name string
---@field where string
---@field initial? string[]
---@field edges wits.Edge[]

---@class wits.Machine
---@field name string
---@field where string
---@field think? number
---@field initial? string[]
---@field edges wits.Edge[]
---@field states wits.State[]
---@field by_name table<string, wits.State>
local Machine = {}

local MACHINE = {
  __name = "wits.machine",
  __index = Machine,
  __tostring = function(machine) return ("machine '%s'"):format(machine.name) end,
}

local MACHINE_KEYS = { think = "number", initial = "string|table", on = "table", when = "table" }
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

local machines = {}

---@generic T: table
---@param from T
---@param into table?
---@return T
local function copy(from, into)
  into = into or {}
  for key, value in pairs(from) do
    into[key] = value
  end
  return into
end

---A live machine is edited on the side, so that an edit which would break it changes nothing.
---Changes replace states and lists of edges, and never alter them.
---@param machine wits.Machine
---@param change fun(draft: wits.Machine)
---@return wits.Machine
local function edit(machine, change)
  if not users.any(machine) then
    change(machine)
    return machine
  end
  local draft = copy(machine)
  draft.states, draft.by_name = copy(machine.states), copy(machine.by_name)
  change(draft)
  users.publish(machine, draft, function()
    machine.initial = nil
    copy(draft, machine)
  end)
  return machine
end

---@param machine any
local function check_self(machine)
  if not misuse.is_a(machine, "machine") then
    misuse.raise("call a machine's methods with a colon, as in machine:state(name)")
  end
end

---@param machine wits.Machine
---@param name any
---@return wits.State
local function find(machine, name)
  check_self(machine)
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

---Adds a state. The first is the initial one, unless the machine's options name another.
---@param name string
---@param spec wits.StateSpec?
---@return wits.Machine self
function Machine:state(name, spec)
  check_self(self)
  misuse.check_name(name, "a state's name")
  if spec == nil then spec = {} end
  check_state(name, spec)
  if self.by_name[name] then
    misuse.raise("%s already has a state '%s', from %s", self, name, self.by_name[name].where)
  elseif #self.states >= core.most_states then
    misuse.raise("%s is past the limit of %d states", self, core.most_states)
  end
  local state = copy(spec) --[[@as wits.State]]
  state.name, state.where, state.on, state.when = name, misuse.where(), nil, nil
  state.initial, state.edges = edges.names(spec.initial, "initial"), edges.of(spec, state.where)
  return edit(self, function(draft)
    draft.states[#draft.states + 1], draft.by_name[name] = state, state
  end)
end

---@generic T
---@param list T[]
---@param keeps fun(item: T): any
---@return T[]
local function filter(list, keeps)
  local kept = {}
  for _, item in ipairs(list) do
    if keeps(item) then kept[#kept + 1] = item end
  end
  return kept
end

---@param machine wits.Machine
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

---@param owner wits.Machine|wits.State
---@param gone table<string, true>
local function cut_links(owner, gone)
  local function intact(names)
    return #filter(names or {}, function(name) return gone[name] end) == 0
  end
  owner.edges = filter(owner.edges, function(edge) return intact(edge.to) end)
  if not intact(owner.initial) then owner.initial = nil end
end

---Removes a state, those inside it and the edges that lead to them. Agents there go to the initial
---state of the parent.
---@param name string
---@return wits.Machine self
function Machine:remove_state(name)
  local gone = family_of(self, find(self, name).name)
  return edit(self, function(draft)
    draft.states, draft.by_name = filter(draft.states, function(s) return not gone[s.name] end), {}
    for position, state in ipairs(draft.states) do
      state = copy(state)
      cut_links(state, gone)
      draft.states[position], draft.by_name[state.name] = state, state
    end
    cut_links(draft, gone)
  end)
end

---@param machine wits.Machine
---@param state wits.State
---@param list wits.Edge[]
---@return wits.Machine
local function set_edges(machine, state, list)
  local changed = copy(state)
  changed.edges = list
  return edit(machine, function(draft)
    draft.by_name[state.name] = changed
    for position, other in ipairs(draft.states) do
      if other == state then draft.states[position] = changed end
    end
  end)
end

---@param state wits.State
---@param event string
---@return wits.Edge[]
local function edges_but(state, event)
  misuse.check_name(event, "an event's name")
  return filter(state.edges, function(edge) return edge.event ~= event end)
end

---Adds what `on = { [event] = edge }` would have.
---@param from string
---@param event string
---@param edge string|wits.Back|wits.EdgeSpec|wits.EdgeSpec[]
---@return wits.Machine self
function Machine:add_transition(from, event, edge)
  local state = find(self, from)
  local list = edges_but(state, event)
  if #list < #state.edges then misuse.raise("state '%s' already handles '%s'", from, event) end
  if state.history then misuse.raise("history state '%s' cannot have edges", from) end
  edges.add(list, event, edge, misuse.where())
  for position = #state.edges + 1, #list do
    for _, name in ipairs(list[position].to or {}) do
      find(self, name)
    end
  end
  return set_edges(self, state, list)
end

---@param from string
---@param event string
---@return wits.Machine self
function Machine:remove_transition(from, event)
  local state = find(self, from)
  local list = edges_but(state, event)
  if #list == #state.edges then
    local known = {}
    for _, edge in ipairs(list) do
      known[#known + 1] = edge.event
    end
    misuse.raise("state '%s': %s", from, misuse.unknown("event", event, known))
  end
  return set_edges(self, state, list)
end

---@param name string
---@param options wits.MachineOptions?
---@return wits.Machine
function machines.new(name, options)
  misuse.check_name(name, "a machine's name")
  if options == nil then options = {} end
  misuse.check_keys(options, MACHINE_KEYS, ("machine '%s'"):format(name))
  local think, where = options.think or 0, misuse.where()
  if think ~= think or think < 0 or think == math.huge then
    misuse.wrong("think", "a finite number that is not negative", think)
  end
  return setmetatable({
    name = name,
    where = where,
    think = options.think,
    initial = edges.names(options.initial, "initial"),
    edges = edges.of(options, where),
    states = {},
    by_name = {},
  }, MACHINE)
end

return machines
