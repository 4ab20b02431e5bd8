-- A machine as plain data, for whatever draws it, checks it or counts what it did.
local core = require "wits.core"
local misuse = require "wits.misuse"
local plan = require "wits.machine.plan"
local tables = require "wits.tables"

---@class wits.Outline
---@field name string
---@field where string "file:line"
---@field initial string[]
---@field children string[] its top-level states
---@field perceptions string[] such as "perceives(thief, 12)"
---@field states wits.StateOutline[] in order of definition
---@field edges wits.EdgeOutline[] the machine's own, then each state's

---@class wits.StateOutline
---@field name string
---@field where string
---@field parent? string
---@field children string[]
---@field initial string[] what it enters by default; for a history state, what it defaults to
---@field parallel? boolean
---@field history? "shallow"|"deep"
---@field interrupt? boolean
---@field tree? wits.NodeOutline

---@class wits.EdgeOutline
---@field from? string nil for an edge that serves every state
---@field to string[] empty if it goes `back`, or leaves no state
---@field back? boolean
---@field event? string
---@field label string its event or sense, and whether it has a guard
---@field where string

---@class wits.NodeOutline
---@field kind string
---@field label string
---@field names? string[] of a plan's facts
---@field [integer] wits.NodeOutline

local outline = {}

local copy = tables.copy

---A function has no name, so it goes by its line.
local function describe_function(script)
  local where = misuse.where_defined(script)
  return where and "function at " .. where:match "[^/]*$" or "function"
end

local describe_sense

---@param node wits.SenseData|wits.NodeData
---@param kind wits.Kind
---@return string text of its arguments, but for children and those that were left out
local function describe_arguments(node, kind)
  local words = {}
  for _, parameter in ipairs(kind) do
    local value = node[parameter.name]
    if parameter.type == "operand" or parameter.type == "operands" then
      for _, operand in ipairs(node) do
        words[#words + 1] = describe_sense(operand)
      end
    elseif parameter.type == "sense" then
      words[#words + 1] = describe_sense(value)
    elseif type(value) == "number" then
      words[#words + 1] = value ~= math.huge and ("%g"):format(value) or nil
    elseif misuse.is_callable(value) then
      words[#words + 1] = parameter.type == "filter" and "filter" or "f"
    else
      words[#words + 1] = value
    end
  end
  return table.concat(words, ", ")
end

---@param sense any
---@return string
function describe_sense(sense)
  if not misuse.is_a(sense, "sense") then return describe_function(sense) end
  return ("%s(%s)"):format(sense.kind, describe_arguments(sense, core.sense_kinds[sense.kind]))
end

---@param node wits.NodeData
---@return string
local function describe_claim(node)
  local what, capacity = node.what, node.capacity
  if misuse.is_callable(what) then
    what = describe_function(what)
  elseif type(what) == "table" and not misuse.is_a(what, "agent") then
    what = ("(%s, %s)"):format(what[1] or what.x, what[2] or what.y)
  end
  if capacity == 1 then return ("claim %s"):format(what) end
  return ("claim %s, %s"):format(what, type(capacity) == "number" and capacity or "f")
end

---"crop → not crop, meal (cost 2)"
---@param node wits.NodeData
---@param names string[]
---@return string
local function describe_step(node, names)
  local needs, gives =
    plan.describe_facts(node.needs, names), plan.describe_facts(node.gives, names)
  local cost = type(node.cost) == "number" and ("%g"):format(node.cost) or "f"
  local label = needs == "" and "→ " .. gives or needs .. " → " .. gives
  return node.cost == 1 and label or ("%s (cost %s)"):format(label, cost)
end

---@param node wits.NodeData
---@param parent wits.NodeData?
---@return string
local function describe_node(node, parent)
  if node.kind == "claim" then return describe_claim(node) end
  if node.kind == "plan" then return "plan for " .. plan.describe_facts(node.needs, node.names) end
  if node.kind == "step" then return describe_step(node, assert(parent).names) end
  if node.kind == "action" then return node.name or describe_function(node.script) end
  if node.kind == "option" then return "score by " .. describe_function(node.score) end
  if node.kind == "utility" then return node.kind end
  local arguments = describe_arguments(node, core.node_kinds[node.kind])
  return arguments == "" and node.kind or node.kind .. " " .. arguments
end

---@param node wits.NodeData
---@param parent wits.NodeData?
---@return wits.NodeOutline
local function outline_tree(node, parent)
  local result = { kind = node.kind, label = describe_node(node, parent) }
  result.names = node.names and copy(node.names)
  for position, child in ipairs(node) do
    result[position] = outline_tree(child, node)
  end
  return result
end

---@param edge wits.Edge
---@param from string?
---@return wits.EdgeOutline
local function outline_edge(edge, from)
  local cause = edge.event or edge.sense and "when " .. describe_sense(edge.sense) or "always"
  return {
    from = from,
    to = copy(edge.to or {}),
    back = edge.back,
    event = edge.event,
    label = edge.guard and cause .. " [guard]" or cause,
    where = edge.where,
  }
end

---@param state wits.State
---@return wits.StateOutline
local function outline_state(state)
  return {
    name = state.name,
    where = state.where,
    parent = state.parent,
    children = {},
    initial = copy(state.initial or {}),
    parallel = state.parallel or nil,
    history = state.history,
    interrupt = state.interrupt or nil,
    tree = state.tree and outline_tree(state.tree),
  }
end

---@param machine wits.Outline
---@return table<string, wits.StateOutline>
function outline.by_name(machine)
  local by_name = {}
  for _, state in ipairs(machine.states) do
    by_name[state.name] = state
  end
  return by_name
end

---Fills in `children`, and the initial states that the author left out.
---@param machine wits.Outline
local function link(machine)
  local by_name, first_child = outline.by_name(machine), {}
  for _, state in ipairs(machine.states) do
    local parent = by_name[state.parent] or machine
    table.insert(parent.children, state.name)
    if not state.history then
      first_child[parent] = first_child[parent] or state.name
      machine.initial[1] = machine.initial[1] or state.name
    end
  end
  for _, state in ipairs(machine.states) do
    local owner = state.history and by_name[state.parent] or state
    if not state.initial[1] then
      local first = by_name[owner.initial[1]]
      state.initial = first and not first.history and copy(owner.initial) or { first_child[owner] }
    end
  end
end

---@param machine wits.Blueprint
---@return wits.Outline
---@return wits.Edge[] originals of its edges, in the same order
function outline.of(machine)
  local result = { name = machine.name, where = machine.where, states = {}, edges = {} }
  result.initial, result.children = copy(machine.initial or {}), {}
  local originals = {}
  for position = 0, #machine.states do
    local state = machine.states[position]
    result.states[position] = state and outline_state(state)
    for _, edge in ipairs((state or machine).edges) do
      table.insert(result.edges, outline_edge(edge, state and state.name))
      table.insert(originals, edge)
    end
  end
  result.perceptions = {}
  for position, perception in ipairs(machine.perceptions) do
    result.perceptions[position] = describe_sense(perception.sight):gsub("^sees", "perceives")
  end
  link(result)
  return result, originals
end

---The machines that a world's scene defines, and then any others that the world has used.
---@param internals wits.Internals
---@return wits.Blueprint[]
function outline.machines(internals)
  local machines, listed = copy(internals.scene and internals.scene.machines or {}), {}
  for _, machine in ipairs(machines) do
    listed[machine] = true
  end
  for _, installed in ipairs(internals.machines.list) do
    if not listed[installed.machine] then table.insert(machines, installed.machine) end
  end
  return machines
end

---What a branch goes by: its first action or plan.
---@param node wits.NodeOutline
---@return string?
function outline.action_in(node)
  for _, child in ipairs(node) do
    local label = (child.kind == "action" or child.kind == "plan") and child.label
      or outline.action_in(child)
    if label then return label end
  end
end

---@param node wits.NodeOutline
---@param list wits.NodeOutline[]? to add to
---@return wits.NodeOutline[] nodes it and all under it, in the order that numbers them
function outline.nodes_of(node, list)
  list = list or {}
  table.insert(list, node)
  for _, child in ipairs(node) do
    outline.nodes_of(child, list)
  end
  return list
end

---"patrol -> chase (spotted)"
---@param edge wits.EdgeOutline
---@return string
function outline.describe_edge(edge)
  local from, to = edge.from or "any state", edge.back and "back" or table.concat(edge.to, " + ")
  return ("%s%s (%s)"):format(from, to == "" and "" or " -> " .. to, edge.label)
end

return outline
