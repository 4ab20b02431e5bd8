-- A bad definition is refused with the author's file and line.
local failure = require "spec.support.failure"
local support = require "spec.scene.support"

-- The line at fault is the second.
local CASES = {
  { "m:state('b', { parent = 'hom' })", "unknown parent 'hom'.*did you mean 'home'" },
  { "m:state('b', { on = { go = 'hom' } })", "unknown state 'hom'.*did you mean 'home'" },
  { "m:state('b', { when = { { to = { 'home', 'c' } } } })", "unknown state 'c'" },
  { "m:state('b', { initial = 'c' })", "unknown initial state 'c'" },
  { "m:state('b', { initial = 'home' })", "'home' is not inside 'b'" },
  { "m:state('b', { parent = 'b' })", "cycle" },
  { "m:state('b', { parent = 'c' })\nm:state('c', { parent = 'b' })", "'b' form a cycle" },
  { "m:state('b', { on = { go = { to = { 'home', 'b' } } } })", "cannot be active together" },
  {
    "m:state('b', { initial = { 'c', 'd' } })\n"
      .. "m:state('c', { parent = 'b' }) m:state('d', { parent = 'b' })",
    "'c' and 'd' cannot be active together",
  },
  { "m:state('b', { parent = 'home', interrupt = true })", "cannot have a parent" },
  { "m:state('b', { history = 'deep' })", "needs a parent" },
  { "m:state('b', { history = 'deep', parent = 'home' })", "no siblings" },
  { "m:state('b', { history = true, parent = 'home' })", "history" },
  { "m:state('b', { history = 'deep', parent = 'home', on = {} })", "cannot have 'on'" },
  { "m:state('b', { paralel = true })", "did you mean 'parallel'" },
  { "m:state('b', { when = { wits.sense.arrived(), to = 'home' } })", "list of rules" },
  { "m:state('b', { tree = function() end })", "tree must be a tree node" },
  { "m:state('b', { tree = wits.sense.arrived() })", "tree must be a tree node" },
  { "wits.tree.invert()", "invert: child must be a tree node" },
  { "wits.tree.loop()", "loop: child must be a tree node" },
  { "wits.tree.loop(3)", "loop: child must be a tree node" },
  { "wits.tree.timeout(1)", "timeout: child must be a tree node" },
  { "wits.tree.cooldown(1)", "cooldown: child must be a tree node" },
  { "wits.tree.during(wits.sense.arrived())", "during: child must be a tree node" },
  { "wits.tree.invert(wits.tree.wait(1), wits.tree.wait(1))", "invert takes one child" },
  { "wits.tree.loop(wits.tree.wait(1), wits.tree.wait(1))", "loop: times must be a number" },
  { "wits.tree.timeout(1, wits.tree.wait(1), wits.tree.wait(1))", "timeout takes one child" },
  { "wits.tree.sequence {}", "at least one child" },
  { "wits.tree.sequence(wits.tree.wait(1))", "in braces" },
  { "wits.tree.sequence { wits.tree.wait(1), nil, wits.tree.wait(1) }", "sequence" },
  { "wits.tree.selector { function() end }", "wrap it in tree.action" },
  { "wits.tree.selector { wits.sense.arrived() }", "wrap it in tree.condition" },
  { "wits.tree.utility { wits.tree.wait(1) }", "score = function" },
  { "wits.tree.utility { { wits.tree.wait(1) } }", "option 1: score" },
  { "wits.tree.utility { { score = print }, intertia = 1 }", "did you mean 'inertia'" },
  { "wits.tree.wait(-1)", "not negative" },
  { "wits.tree.wait(0 / 0)", "not negative" },
  { "wits.tree.action('dig')", "must be a function" },
  { "wits.tree.condition(true)", "a sense or a function" },
  { "wits.tree.condition(wits.sense.arrived)", "write sense.arrived%(%)" },
  { "wits.sense.any()", "argument 1 must be a sense" },
  { "wits.sense.held(wits.sense.arrived())", "held: seconds" },
  { "wits.sense.after(2, 1)", "less than" },
  { "local t = wits.tree.wait(1) for _ = 1, 200 do t = wits.tree.invert(t) end", "limit of 100" },
}

describe("a definition is refused at its line:", function()
  for _, case in ipairs(CASES) do
    it(case[1], function()
      local message = failure(support.with_brain, "m:state('home')\n" .. case[1])
      assert.matches("^brain.lua:2: .*" .. case[2], message)
    end)
  end
end)

describe("waiting is refused at its line", function()
  for place, body in pairs {
    ["in `enter`"] = "m:state('a', { enter = function(self)\nself:wait(1) end })",
    ["in a sense that a coroutine awaits"] = "m:state('a', { run = function(self)"
      .. " self:await(function()\nself:await('x') end) end })",
    ["in a coroutine of the script's own"] = "m:state('a', { run = function(self)"
      .. " coroutine.wrap(function()\nself:wait(1) end)() end })",
  } do
    it(place, function()
      local message = failure(function() support.with_brain(body):step() end)
      assert.matches("brain.lua:2: a?wait needs a coroutine", message)
    end)
  end
end)
