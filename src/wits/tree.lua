-- The nodes of behaviour trees, which the core ticks.
local misuse = require "wits.misuse"
local parts = require "wits.parts"

---@class wits.Node
---@field kind string

---@class wits.Option
---@field [1] wits.Node
---@field score fun(self: wits.Agent): number

---@class wits.tree
local tree = {}

local NODE = { __name = "wits.tree" }

---@param value any
---@param what string
---@return wits.Node
local function check_node(value, what)
  if not misuse.is_a(value, "tree") then
    local hint = type(value) == "function" and " (wrap it in tree.action)"
      or misuse.is_a(value, "sense") and " (wrap it in tree.condition)"
      or ""
    misuse.raise("%s must be a tree node, not %s%s", what, misuse.describe(value), hint)
  end
  return value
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
    check_node(child, ("%s: child %d"):format(kind, position))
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

---Runs the children in order, until one fails.
---@param children wits.Node[]
---@return wits.Node
function tree.sequence(children) return composite("sequence", children) end

---Runs the children in order, until one succeeds.
---@param children wits.Node[]
---@return wits.Node
function tree.selector(children) return composite("selector", children) end

---A selector that tries the earlier children again at each think.
---@param children wits.Node[]
---@return wits.Node
function tree.priority(children) return composite("priority", children) end

---Runs all the children at once; fails with any, and succeeds with all.
---@param children wits.Node[]
---@return wits.Node
function tree.parallel(children) return composite("parallel", children) end

---Runs one child, drawn from the world's random stream.
---@param children wits.Node[]
---@return wits.Node
function tree.random(children) return composite("random", children) end

---Runs the option that scores highest at each think, or the next best if that fails. The running
---option has `inertia` added to its score.
---@param options { [integer]: wits.Option, inertia: wits.Amount? }
---@return wits.Node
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
    node[position] = decorator({ kind = "option", amount = option.score }, option[1])
  end
  node.kind, node.amount = "utility", parts.amount(options.inertia or 0, "utility: inertia")
  return parts.nest(node, NODE)
end

---Turns the child's success into failure, and its failure into success.
---@param child wits.Node
---@return wits.Node
function tree.invert(child, ...) return decorator({ kind = "invert" }, child, ...) end

---Repeats the child until it fails, or has succeeded so many times.
---@param times wits.Amount
---@param child wits.Node
---@return wits.Node
---@overload fun(child: wits.Node): wits.Node
function tree.loop(times, child, ...)
  if child == nil and type(times) ~= "number" then
    return decorator({ kind = "loop", amount = math.huge }, times)
  end
  return decorator({ kind = "loop", amount = parts.amount(times, "loop: times") }, child, ...)
end

---Aborts the child and fails, if it is still running after some time.
---@param seconds wits.Amount
---@param child wits.Node
---@return wits.Node
function tree.timeout(seconds, child, ...)
  local amount = parts.amount(seconds, "timeout: seconds")
  return decorator({ kind = "timeout", amount = amount }, child, ...)
end

---Fails for some time after the child has ended, even if the state is left in between.
---@param seconds wits.Amount
---@param child wits.Node
---@return wits.Node
function tree.cooldown(seconds, child, ...)
  local amount = parts.amount(seconds, "cooldown: seconds")
  return decorator({ kind = "cooldown", amount = amount }, child, ...)
end

---Runs the child while the sense holds; aborts it and fails when the sense does not.
---@param sense wits.Sense
---@param child wits.Node
---@return wits.Node
function tree.during(sense, child, ...)
  sense = parts.sense(sense, "during: argument 1")
  return decorator({ kind = "during", sense = sense }, child, ...)
end

---Succeeds if the sense holds.
---@param sense wits.Sense
---@return wits.Node
function tree.condition(sense)
  return parts.nest(
    { kind = "condition", sense = parts.sense(sense, "condition: argument 1") },
    NODE
  )
end

---Succeeds after some time.
---@param seconds wits.Amount
---@return wits.Node
function tree.wait(seconds)
  return parts.nest({ kind = "wait", amount = parts.amount(seconds, "wait: seconds") }, NODE)
end

---Runs a function as a coroutine, which may wait and await. It fails only by returning `false`.
---@param name string shown in traces
---@param script fun(self: wits.Agent, finding: any): any
---@return wits.Node
---@overload fun(script: fun(self: wits.Agent, finding: any): any): wits.Node
function tree.action(name, script)
  local node = { kind = "action", name = name, script = script }
  if script == nil and type(name) ~= "string" then node = { kind = "action", script = name } end
  if node.name ~= nil then misuse.check_name(node.name, "action: name") end
  misuse.check_type(node.script, "function", "action: what it does")
  return parts.nest(node, NODE)
end

return tree
