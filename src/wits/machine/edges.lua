-- Turns the ways of writing `on` and `when` into one list of edges.
local misuse = require "wits.misuse"
local nodes = require "wits.machine.nodes"

---@class wits.Edge
---@field event? string
---@field sense? wits.SenseData|function
---@field to? string[]
---@field back? true
---@field guard? function
---@field action? function
---@field where string

local edges = {}

---@type wits.Back
edges.back = setmetatable({}, { __name = "wits.back" })

local EDGE_KEYS = { to = "any", guard = "function", action = "function" }
local RULE_KEYS = { "any", to = "any", guard = "function", action = "function" }

---@param value any a name or a list of them
---@param what string
---@return string[]?
function edges.names(value, what)
  if value == nil then return nil end
  misuse.check_type(value, "string|table", what)
  local names = type(value) == "table" and misuse.check_list(value, what) or { value }
  for _, name in ipairs(names) do
    misuse.check_name(name, what)
  end
  return names[1] and names or nil
end

---@param spec table
---@param what string
---@param where string
---@return wits.Edge
local function new_edge(spec, what, where)
  local back = misuse.is_a(spec.to, "back") or nil
  local to = not back and edges.names(spec.to, what .. ": to") or nil
  return { to = to, back = back, guard = spec.guard, action = spec.action, where = where }
end

---Appends the edges for one event.
---@param list wits.Edge[]
---@param event any
---@param value any
---@param where string
function edges.add(list, event, value, where)
  misuse.check_name(event, "an event in 'on'")
  local what = ("on '%s'"):format(event)
  if type(value) == "string" or misuse.is_a(value, "back") then value = { to = value } end
  misuse.check_type(value, "string|table", what)
  for _, spec in ipairs(value[1] == nil and { value } or misuse.check_list(value, what)) do
    if type(spec) ~= "table" then
      misuse.wrong(what .. ": each edge", "like { to = name }", spec)
    end
    misuse.check_keys(spec, EDGE_KEYS, what)
    list[#list + 1] = new_edge(spec, what, where)
    list[#list].event = event
  end
end

---@param when any
---@param where string
---@return wits.Edge[]
local function rules_of(when, where)
  if when.to or misuse.is_a(when[1], "sense") or type(when[1]) == "function" then
    misuse.raise("'when' is a list of rules: write when = { { sense, to = name } }")
  end
  local rules = {}
  for position, spec in ipairs(misuse.check_list(when, "when")) do
    local what = ("when: rule %d"):format(position)
    misuse.check_keys(spec, RULE_KEYS, what)
    rules[position] = new_edge(spec, what, where)
    if spec[1] ~= nil then
      rules[position].sense = nodes.check_sense(spec[1], what .. ": its first item")
    end
  end
  return rules
end

---The rules in their order, and then the events' edges by name.
---@param spec { on: table?, when: table? }
---@param where string
---@return wits.Edge[]
function edges.of(spec, where)
  local list = rules_of(spec.when or {}, where)
  for _, event in ipairs(misuse.keys(spec.on or {})) do
    edges.add(list, event, spec.on[event], where)
  end
  return list
end

return edges
