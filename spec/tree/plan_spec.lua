local failure = require "spec.support.failure"
local new_folder = require "spec.support.folder"
local refuses = require "spec.support.refuses"
local solo = require "spec.support.solo"
local wits = require "wits"

local tree = wits.tree

local facts, log

before_each(function()
  facts, log = {}, {}
end)

-- A step that takes a second, and then does what it promised unless `deed` does something else.
local function step(name, needs, gives, cost, deed)
  local action = tree.action(name, function(self)
    table.insert(log, name)
    self:wait(1)
    if deed then return deed() end
    for fact, value in pairs(gives) do
      facts[fact] = value
    end
  end)
  return { needs = needs, gives = gives, cost = cost, action }
end

local function plan(goal, ...)
  return tree.plan { goal = goal, facts = function() return facts end, ... }
end

local function start(node)
  local on = { success = "won", failure = "lost" }
  return solo { { "a", { tree = node, on = on } }, { "won" }, { "lost" } }
end

local function outcome(node)
  local bob, world = start(node)
  world:run(20)
  return table.concat(log, " ") .. ": " .. bob:state()
end

local function dinner(...)
  return plan(
    { fed = true },
    step("eat", { meal = true }, { meal = false, fed = true }),
    step("cook", { crop = true }, { crop = false, meal = true }),
    step("harvest", nil, { crop = true }, 4),
    ...
  )
end

describe("tree.plan", function()
  it(
    "runs the cheapest sequence of steps",
    function()
      assert.equal("harvest cook eat: won", outcome(dinner(step("buy", nil, { meal = true }, 6))))
    end
  )

  it("asks a function for a cost, and leaves out a step whose cost is infinite", function()
    local buy = step("buy", nil, { meal = true }, function() return 2 end)
    local beg = step("beg", nil, { fed = true }, function() return math.huge end)
    assert.equal("buy eat: won", outcome(dinner(beg, buy)))
  end)

  it(
    "succeeds at once if the facts meet the goal, and takes a missing fact for false",
    function()
      assert.equal(": won", outcome(plan({ ill = false }, step("heal", nil, { ill = false }))))
    end
  )

  it("keeps its plan while the rest leads to the goal, and plans again if not", function()
    local asked = 0
    local function cost()
      asked = asked + 1
      return 9
    end
    local bob, world = start(dinner(step("buy", nil, { meal = true }, cost)))
    world:run(1.5)
    assert.equal(1, asked)
    log = {}
    world:run(1)
    facts = setmetatable({}, { __newindex = function() end })
    world:run(1)
    facts = {}
    world:run(9)
    assert.same({ "eat harvest cook eat", 2 }, { table.concat(log, " "), asked })
    assert.equal("won", bob:state())
  end)

  it("leaves out a step that failed, until the node ends", function()
    local buy = step("buy", nil, { meal = true }, 1, function() return false end)
    local bob, world = start(dinner(buy))
    world:run(9)
    facts = {}
    bob:switch("a")
    world:run(9)
    assert.equal("buy harvest cook eat buy harvest cook eat", table.concat(log, " "))
  end)

  it("fails with no plan, and disturbs no running branch", function()
    local hopeless = plan({ fed = true }, step("eat", { meal = true }, { fed = true }))
    local _, world = start(tree.priority { hopeless, step("idle", nil, {})[1] })
    world:run(0.5)
    assert.same({ "idle" }, log)
    facts.meal = true
    world:run(0.1)
    assert.same({ "idle", "eat" }, log)
  end)

  it("starts a step that never waits only once in a think", function()
    local tries = 0
    local try = tree.action(function() tries = tries + 1 end)
    local _, world = start(plan({ fed = true }, { gives = { fed = true }, try }))
    for _ = 1, 5 do
      world:step()
    end
    assert.equal(5, tries)
  end)

  it("goes another way when a step's claim is taken", function()
    local buy = step("buy", nil, { meal = true })
    buy[1] = tree.claim("stall", 0, buy[1])
    assert.equal("harvest cook eat: won", outcome(dinner(buy)))
  end)

  it("counts the rest of its plan in the hash", function()
    local function hash_with(cost)
      local _, world = start(dinner(step("roast", { crop = true }, { meal = true }, cost)))
      world:step()
      return world:hash()
    end
    assert.equal(hash_with(2), hash_with(3))
    assert.are_not.equal(hash_with(2), hash_with(0.5))
  end)

  it(
    "goes on through a reload that moves its state, and starts over when a step changes",
    function()
      local folder = new_folder {}
      finally(function() folder:remove() end)
      folder:write(
        "main.lua",
        [[
      local wits = require "wits"
      local tree = wits.tree
      local function job(name)
        return tree.action(function(self)
          self.log = self.log .. name
          self:wait(1)
          self[name] = true
        end)
      end
      local cook = wits.machine("cook", { initial = "work" }) -- more
      cook:state("work", { tree = tree.plan {
        goal = { c = true },
        facts = function(self) return self end,
        { needs = { b = true }, gives = { c = true }, job "c" },
        { needs = { a = true }, gives = { b = true }, job "b" },
        { gives = { a = true }, job "a" },
      } })
      return { setup = function(world) world:spawn { brain = cook, data = { log = "" } } end }
    ]]
      )
      local world = wits.load(folder.path)
      world:run(0.5)
      folder:edit("main.lua", "-- more", 'cook:state("nap", { tree = tree.wait(1) })')
      assert(world:reload())
      world:run(1)
      folder:edit("main.lua", "needs = { b = true }", "needs = { a = true }")
      assert(world:reload())
      world:run(3)
      assert.equal("abc", world:agents()[1].log)
      assert.is_nil(world:agents()[1].b)
    end
  )

  it("faults on facts that are no table, or a number", function()
    for given, words in pairs { [true] = "must return a table", [{ fed = 0 }] = "'fed' must be" } do
      facts = given
      local _, world = start(dinner())
      assert.matches("plan_spec.lua:%d+: .*" .. words, failure(world.step, world))
    end
  end)

  it("faults with the cause when the search passes a limit", function()
    for bits, words in pairs { [8] = "128 steps in a row", [20] = "65536 combinations" } do
      local steps, goal = {}, {}
      for bit = 1, bits do
        local needs, gives = { ["b" .. bit] = false }, { ["b" .. bit] = true }
        for lower = 1, bit - 1 do
          needs["b" .. lower], gives["b" .. lower] = true, false
        end
        steps[bit], goal["b" .. bit] = step("count", needs, gives), true
      end
      local _, world = start(plan(goal, table.unpack(steps)))
      assert.matches("past the limit of " .. words, failure(world.step, world))
    end
  end)

  it("refuses what is not a plan", function()
    local eat, many, steps = step("eat", nil, { fed = true }), {}, {}
    for i = 1, 257 do
      many["fact " .. i], steps[i] = true, eat
    end
    refuses("plan: goal must be a table", function() tree.plan { facts = print, eat } end)
    refuses("plan: facts must be a function", function() tree.plan { goal = {}, eat } end)
    refuses("must name its facts", function() plan({ "fed" }, eat) end)
    refuses("goal: fed must be a boolean", function() plan({ fed = 1 }, eat) end)
    refuses("step 1 must be { gives", function() plan({}, eat[1]) end)
    refuses("did you mean 'gives'", function() plan({}, { give = {}, eat[1] }) end)
    refuses("cost must be a number that", function() plan({}, step("eat", nil, {}, -1)) end)
    refuses("past the limit of 64 facts", function() plan(many, eat) end)
    refuses("past the limit of 256 steps", function() plan({}, table.unpack(steps)) end)
  end)
end)
