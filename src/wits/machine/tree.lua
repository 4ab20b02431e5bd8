-- wits.tree: the nodes of behaviour trees, which the core ticks. Only those whose arguments are not
-- simply their parameters in order are written out here.
local core = require "wits.core"
local misuse = require "wits.misuse"
local nodes = require "wits.machine.nodes"
local plan = require "wits.machine.plan"
local tables = require "wits.tables"

local new = nodes.constructors_of(core.node_kinds, { __name = "wits.tree" })

local tree = tables.merged(new)
tree.option, tree.step = nil, nil -- only `utility` and `plan` make these

function tree.utility(spec)
  local options = nodes.check_children("utility", spec, { inertia = "number|function" })
  for position, option in ipairs(options) do
    local what = ("utility: option %d"):format(position)
    if misuse.is_a(option, "tree") then
      misuse.wrong(what, "{ score = function, child }", option)
    end
    misuse.check_keys(option, { "any", score = "function" }, what)
    misuse.check_type(option.score, "function", what .. ": score")
    nodes.check_node(option[1], what .. ": child")
    options[position] = new.option(option.score, option[1])
  end
  return new.utility(options, spec.inertia or 0)
end

function tree.plan(spec) return plan.build(spec, new) end

function tree.claim(what, capacity, child, ...)
  if misuse.is_a(capacity, "tree") or child == nil and type(capacity) ~= "number" then
    return new.claim(what, 1, capacity, child)
  end
  return new.claim(what, capacity == nil and 1 or capacity, child, ...)
end

function tree.loop(times, child, ...)
  if child == nil and type(times) ~= "number" then return new.loop(math.huge, times) end
  return new.loop(times, child, ...)
end

function tree.action(name, script)
  if script == nil and type(name) ~= "string" then return new.action(nil, name) end
  return new.action(name, script)
end

return tree
