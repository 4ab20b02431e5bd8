-- Edges that are never taken, because an earlier one always is.
local core = require "wits.core"
local misuse = require "wits.misuse"
local outline = require "wits.machine.outline"

local covers

local function at_least(a, b)
  if type(a) == "number" and type(b) == "number" then return a >= b end
  return a == b
end

local function absent_or_same(a, b) return a == nil or a == b end

---For each type of parameter, whether the first argument finds all that the second does.
local WIDER =
  { tag = absent_or_same, filter = absent_or_same, distance = at_least, angle = at_least }

local function has_wider_arguments(a, b)
  local kind = core.sense_kinds[a.kind]
  for _, parameter in ipairs(kind) do
    local is_wider = kind.finds and WIDER[parameter.type] or rawequal
    if not is_wider(a[parameter.name], b[parameter.name]) then return false end
  end
  return not a[1]
end

---For two senses of one kind, whether the first holds whenever the second does. Other kinds go by
---their parameters.
local SAME_KIND = {
  aware = function(a, b)
    if not absent_or_same(a.filter, b.filter) then return false end
    return at_least(b.level, a.level)
  end,
  after = function(a, b) return at_least(b.seconds, a.most or a.seconds) end,
  held = function(a, b) return at_least(b.seconds, a.seconds) and covers(a[1], b[1]) end,
  no = function(a, b) return covers(b[1], a[1]) end,
}

local function kind_of(sense) return misuse.is_a(sense, "sense") and sense.kind end

---@return integer count of the operands that pass
local function passing(operands, passes)
  local count = 0
  for _, operand in ipairs(operands) do
    if passes(operand) then count = count + 1 end
  end
  return count
end

---Whether sense `a` is sure to hold whenever `b` does.
function covers(a, b)
  local function covers_b(operand) return covers(operand, b) end
  local function covered_by_a(operand) return covers(a, operand) end
  local kind, other = kind_of(a), kind_of(b)
  if other == "any" then return passing(b, covered_by_a) == #b end
  if kind == "all" then return passing(a, covers_b) == #a end
  if kind == "any" then return passing(a, covers_b) > 0 end
  if other == "all" then return passing(b, covered_by_a) > 0 end
  if other == "held" and kind ~= "held" then return covers(a, b[1]) end
  if kind == "near" and other == "sees" then return has_wider_arguments(a, b) end
  if not (kind and other) then return a == b end
  return kind == other and (SAME_KIND[kind] or has_wider_arguments)(a, b)
end

---@param earlier wits.Edge with no guard, and for the same event or none
---@param later wits.Edge
local function shadows(earlier, later)
  return not earlier.sense or later.sense ~= nil and covers(earlier.sense, later.sense)
end

---@param machine wits.Outline
---@param originals wits.Edge[]
---@param seen wits.Seen
---@param report wits.Reporter
return function(machine, originals, seen, report)
  local unguarded = {} -- positions, among the edges so far of one state and event
  for position, edge in ipairs(machine.edges) do
    local previous, original = machine.edges[position - 1], originals[position]
    if previous and (previous.from ~= edge.from or previous.event ~= edge.event) then
      unguarded = {}
    end
    for _, earlier in ipairs(unguarded) do
      if not seen.taken[original] and shadows(originals[earlier], original) then
        local text = "edge %s of machine '%s' is shadowed: %s always comes first"
        local winner = outline.describe_edge(machine.edges[earlier])
        report("error", edge.where, text, outline.describe_edge(edge), machine.name, winner)
        break
      end
    end
    if not original.guard then table.insert(unguarded, position) end
  end
end
