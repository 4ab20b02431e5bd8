-- Edges that are never taken, because an earlier one always is.
local misuse = require "wits.misuse"
local outline = require "wits.machine.outline"

local covers

local function at_least(a, b)
  if type(a) == "number" and type(b) == "number" then return a >= b end
  return a == b
end

local function looks_wider(wide, narrow)
  return (wide.tag == nil or wide.tag == narrow.tag)
    and (wide.filter == nil or wide.filter == narrow.filter)
    and at_least(wide.first, narrow.first)
    and (wide.second == nil or at_least(wide.second, narrow.second))
end

local function always() return true end

---For two senses of one kind, whether the first holds whenever the second does.
local ALIKE = {
  near = looks_wider,
  sees = looks_wider,
  touching = looks_wider,
  arrived = always,
  blocked = always,
  after = function(a, b) return at_least(b.first, a.second or a.first) end,
  held = function(a, b) return at_least(b.first, a.first) and covers(a[1], b[1]) end,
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
  if kind == "near" and other == "sees" then return looks_wider(a, b) end
  if not (kind and other) then return a == b end
  return kind == other and ALIKE[kind](a, b)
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
