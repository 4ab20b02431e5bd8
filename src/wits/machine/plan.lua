-- Checks what an author gave to tree.plan, and numbers its facts for the core.
local core = require "wits.core"
local misuse = require "wits.misuse"
local nodes = require "wits.machine.nodes"

---Facts as the core takes them, with a bit for each of the plan's names.
---@class wits.FactBits
---@field yes integer
---@field no integer

local PLAN_KEYS = { goal = "table", facts = "function" }
local STEP_KEYS = { "any", needs = "table", gives = "table", cost = "number|function" }

local plan = {}

---@param facts any
---@param what string
---@param names string[] gains those that are new
---@param bits table<string, integer> by name
---@return wits.FactBits
local function encode(facts, what, names, bits)
  misuse.check_type(facts, "table", what)
  local encoded = { yes = 0, no = 0 }
  for _, name in ipairs(misuse.keys(facts)) do
    if type(name) ~= "string" then
      misuse.raise("%s must name its facts, as in { fed = true }", what)
    end
    misuse.check_type(facts[name], "boolean", ("%s: %s"):format(what, name))
    if not bits[name] then
      if #names == core.most_facts then
        misuse.raise("plan: past the limit of %d facts", core.most_facts)
      end
      bits[name], names[#names + 1] = 1 << #names, name
    end
    local value = facts[name] and "yes" or "no"
    encoded[value] = encoded[value] | bits[name]
  end
  return encoded
end

---@param spec any
---@param new table<string, function> the plain constructors of nodes
---@return wits.Node
function plan.build(spec, new)
  local steps, names, bits = nodes.check_children("plan", spec, PLAN_KEYS), {}, {}
  if #steps > core.most_steps then
    misuse.raise("plan: past the limit of %d steps", core.most_steps)
  end
  misuse.check_type(spec.facts, "function", "plan: facts")
  for position, step in ipairs(steps) do
    local what = ("plan: step %d"):format(position)
    if misuse.is_a(step, "tree") then misuse.wrong(what, "{ gives = facts, child }", step) end
    misuse.check_keys(step, STEP_KEYS, what)
    nodes.check_node(step[1], what .. ": child")
    local needs = encode(step.needs or {}, what .. ": needs", names, bits)
    local gives = encode(step.gives, what .. ": gives", names, bits)
    steps[position] = new.step(needs, gives, step.cost or 1, step[1])
  end
  -- The search takes up facts in the order of their bits, which thus follows that of the steps.
  local goal = encode(spec.goal, "plan: goal", names, bits)
  return new.plan(steps, goal, spec.facts, names)
end

---"crop, not meal"
---@param facts wits.FactBits
---@param names string[]
---@return string
function plan.describe_facts(facts, names)
  local words = {}
  for position, name in ipairs(names) do
    local bit = 1 << (position - 1)
    if facts.yes & bit ~= 0 then table.insert(words, name) end
    if facts.no & bit ~= 0 then table.insert(words, "not " .. name) end
  end
  return table.concat(words, ", ")
end

return plan
