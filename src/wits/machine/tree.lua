-- The nodes of behaviour trees, which the core ticks.
local handles = require "wits.handles"
local misuse = require "wits.misuse"
local parts = require "wits.machine.nodes"

local tree = {}

local NODE = { __name = "wits.tree" }

---@param value any
---@param what string
---@return wits.NodePart
local function check_node(value, what)
  if not misuse.is_a(value, "tree") then
    local hint = type(value) == "function" and " (wrap it in tree.action)"
      or misuse.is_a(value, "sense") and " (wrap it in tree.condition)"
      or ""
    misuse.raise("%s must be a tree node, not %s%s", what, misuse.describe(value), hint)
  end
  return handles.inside(value)
end

---@param kind string
---@param children any
---@param others table<string, string>?
---@return table
local function list_children(kind, children, others)
  if misuse.is_a(children, "tree") then
    misuse.raise("%s takes its children in braces: tree.%s { ... }", kind, kind)
  end
  local list = misuse.check_list(children, kind .. ": children", others)
  if #list == 0 then misuse.raise("%s needs at least one child", kind) end
  return list
end

---@param kind string
---@param children any
---@return wits.Node
local function composite(kind, children)
  local node = list_children(kind, children)
  for position, child in ipairs(node) do
    node[position] = check_node(child, ("%s: child %d"):format(kind, position))
  end
  node.kind = kind
  return parts.nest(node, NODE)
end

---@param node table its kind and settings
---@param child any
---@param another any? a second child, which would otherwise be lost without a word
---@return wits.Node
local function decorator(node, child, another)
  if another ~= nil then misuse.raise("%s takes one child: put them in a sequence", node.kind) end
  node[1] = check_node(child, node.kind .. ": child")
  return parts.nest(node, NODE)
end

function tree.sequence(children) return composite("sequence", children) end

function tree.selector(children) return composite("selector", children) end

function tree.priority(children) return composite("priority", children) end

function tree.parallel(children) return composite("parallel", children) end

function tree.random(children) return composite("random", children) end

function tree.utility(options)
  local node = list_children("utility", options, { inertia = "number|function" })
  for position, option in ipairs(node) do
    local what = ("utility: option %d"):format(position)
    if misuse.is_a(option, "tree") then
      misuse.wrong(what, "{ score = function, child }", option)
    end
    misuse.check_keys(option, { "any", score = "function" }, what)
    misuse.check_type(option.score, "function", what .. ": score")
    check_node(option[1], what .. ": child")
    local scored = decorator({ kind = "option", amount = option.score }, option[1])
    node[position] = handles.inside(scored)
  end
  node.kind, node.amount = "utility", parts.amount(options.inertia or 0, "utility: inertia")
  return parts.nest(node, NODE)
end

function tree.invert(child, ...) return decorator({ kind = "invert" }, child, ...) end

function tree.loop(times, child, ...)
  if child == nil and type(times) ~= "number" then
    return decorator({ kind = "loop", amount = math.huge }, times)
  end
  return decorator({ kind = "loop", amount = parts.amount(times, "loop: times") }, child, ...)
end

function tree.timeout(seconds, child, ...)
  local amount = parts.amount(seconds, "timeout: seconds")
  return decorator({ kind = "timeout", amount = amount }, child, ...)
end

function tree.cooldown(seconds, child, ...)
  local amount = parts.amount(seconds, "cooldown: seconds")
  return decorator({ kind = "cooldown", amount = amount }, child, ...)
end

function tree.during(sense, child, ...)
  sense = parts.sense(sense, "during: argument 1")
  return decorator({ kind = "during", sense = sense }, child, ...)
end

function tree.condition(sense)
  sense = parts.sense(sense, "condition: argument 1")
  return parts.nest({ kind = "condition", sense = sense }, NODE)
end

function tree.wait(seconds)
  return parts.nest({ kind = "wait", amount = parts.amount(seconds, "wait: seconds") }, NODE)
end

function tree.action(name, script)
  local node = { kind = "action", name = name, script = script }
  if script == nil and type(name) ~= "string" then node = { kind = "action", script = name } end
  if node.name ~= nil then misuse.check_name(node.name, "action: name") end
  misuse.check_type(node.script, "function", "action: what it does")
  return parts.nest(node, NODE)
end

return tree
