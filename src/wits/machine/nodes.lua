-- Builds senses and tree nodes from the core's descriptions of them (core/brain/kinds.c). Both are
-- tables with a `kind`, a field for each parameter, and their operands or children as items.
local core = require "wits.core"
local function_names = require "wits.machine.function_names"
local handles = require "wits.handles"
local misuse = require "wits.misuse"

---@class wits.Parameter
---@field name string
---@field type string a key of READERS
---@field label string "near: range", for messages
---@field optional boolean
---@field default? number
---@field most? number
---@field wanted? string the range of an amount, in words

---@class wits.Kind: { [integer]: wits.Parameter }
---@field finds boolean whether it is a sense that holds when it finds an agent

---@class wits.SenseData: { [integer]: wits.SenseData|function, [string]: any }
---@field kind string

---@class wits.NodeData: { [integer]: wits.NodeData, [string]: any }
---@field kind string

local nodes = {}

---The names of the functions that build senses and nodes.
---@type table<function, string>
nodes.constructors = {}

---@param value any
---@param what string
---@return wits.SenseData|function
function nodes.check_sense(value, what)
  local name = nodes.constructors[value]
  if name and core.sense_kinds[name] then
    misuse.raise("%s has not been called: write sense.%s()", what, name)
  elseif not (misuse.is_a(value, "sense") or misuse.is_callable(value)) then
    misuse.wrong(what, "a sense or a function", value)
  end
  function_names.learn(value)
  return handles.unwrap(value)
end

---@param value any
---@param what string
---@return wits.NodeData
function nodes.check_node(value, what)
  if not misuse.is_a(value, "tree") then
    local hint = type(value) == "function" and " (wrap it in tree.action)"
      or misuse.is_a(value, "sense") and " (wrap it in tree.condition)"
      or ""
    misuse.raise("%s must be a tree node, not %s%s", what, misuse.describe(value), hint)
  end
  return handles.unwrap(value)
end

---@param kind string
---@param children any
---@param options table<string, string>? the types of the keys that it may have too
---@return any[]
function nodes.check_children(kind, children, options)
  if misuse.is_a(children, "tree") then
    misuse.raise("%s takes its children in braces: tree.%s { ... }", kind, kind)
  end
  local list = misuse.check_list(children, kind .. ": children", options)
  if #list == 0 then misuse.raise("%s needs at least one child", kind) end
  return list
end

---For each type of parameter, a function that checks its argument and stores it in the node. It
---gets the node, the parameter, its position, and the arguments from there on.
---@type table<string, fun(node: table, parameter: wits.Parameter, position: integer, ...: any)>
local READERS = {}

function READERS.number(node, parameter, _, value)
  local in_range = type(value) == "number" and value >= 0 and value <= parameter.most
  if not (in_range or misuse.is_callable(value)) then
    misuse.wrong(parameter.label, parameter.wanted .. ", or a function", value)
  end
  node[parameter.name] = value
end

function READERS.most_seconds(node, parameter, position, most)
  READERS.number(node, parameter, position, most)
  if type(node.seconds) == "number" and type(most) == "number" and most < node.seconds then
    misuse.raise("%s: most (%s) is less than seconds (%s)", node.kind, most, node.seconds)
  end
end

function READERS.name(node, parameter, _, value)
  node[parameter.name] = misuse.check_name(value, parameter.label)
end

function READERS.filter(node, parameter, _, value)
  misuse.check_type(value, "function", parameter.label)
  node[parameter.name] = value
end

function READERS.script(node, parameter, _, value)
  misuse.check_type(value, "function", node.kind .. ": what it does")
  node[parameter.name] = value
end

function READERS.resource(node, parameter, _, value)
  local is_point = type(value) == "table" and type(value[1] or value.x) == "number"
  local is_name = type(value) == "string" and value ~= ""
  if not (is_point or is_name or misuse.is_a(value, "agent") or misuse.is_callable(value)) then
    misuse.wrong(parameter.label, "an agent, a point, a name or a function", value)
  end
  node[parameter.name] = value
end

-- wits.machine.plan has checked both of these.
function READERS.facts(node, parameter, _, value) node[parameter.name] = value end
READERS.fact_names = READERS.facts

local function sense_at(node, position, value)
  return nodes.check_sense(value, ("%s: argument %d"):format(node.kind, position))
end

function READERS.sense(node, parameter, position, value)
  node[parameter.name] = sense_at(node, position, value)
end

function READERS.operand(node, _, position, value, extra)
  if extra ~= nil and position == #core.sense_kinds[node.kind] then
    misuse.raise("%s takes one sense: put them in sense.any", node.kind)
  end
  node[1] = sense_at(node, position, value)
end

function READERS.operands(node, _, position, ...)
  local operands = table.pack(...)
  for i = 1, math.max(operands.n, 1) do
    node[i] = sense_at(node, position + i - 1, operands[i])
  end
end

function READERS.child(node, _, _, child, extra)
  if extra ~= nil then misuse.raise("%s takes one child: put them in a sequence", node.kind) end
  node[1] = nodes.check_node(child, node.kind .. ": child")
end

function READERS.children(node, _, _, children)
  for i, child in ipairs(nodes.check_children(node.kind, children)) do
    node[i] = nodes.check_node(child, ("%s: child %d"):format(node.kind, i))
  end
end

READERS.distance, READERS.angle, READERS.seconds = READERS.number, READERS.number, READERS.number
READERS.tag, READERS.terrain = READERS.name, READERS.name

---@param node table
local function set_depth(node)
  local depth = 0
  for i = 1, #node do
    depth = math.max(depth, type(node[i]) == "table" and rawget(node[i], "depth") or 1)
  end
  if depth >= core.deepest then misuse.raise("past the limit of %d levels of nesting", depth) end
  node.depth = depth + 1
end

---A function for each kind, which takes its parameters in order and gives a handle.
---@param kinds table<string, wits.Kind>
---@param metatable table
---@return table<string, function>
function nodes.constructors_of(kinds, metatable)
  local constructors = {}
  for name, kind in pairs(kinds) do
    for _, parameter in ipairs(kind) do
      parameter.label = name .. ": " .. parameter.name
    end
    constructors[name] = function(...)
      local node = { kind = name } ---@type table<any, any>
      for position = 1, #kind do
        local parameter = kind[position]
        if parameter.optional and select(position, ...) == nil then
          node[parameter.name] = parameter.default
        else
          READERS[parameter.type](node, parameter, position, select(position, ...))
          local needs_name = parameter.type ~= "sense" and not node.name
          if needs_name then function_names.learn(node[parameter.name]) end
        end
      end
      set_depth(node)
      return handles.wrap(setmetatable(node, metatable))
    end
    nodes.constructors[constructors[name]] = name
  end
  return constructors
end

---Whether a kind of sense has a parameter of that type.
---@param kind string
---@param parameter_type string
---@return boolean
function nodes.sense_takes(kind, parameter_type)
  for _, parameter in ipairs(core.sense_kinds[kind]) do
    if parameter.type == parameter_type then return true end
  end
  return false
end

return nodes
