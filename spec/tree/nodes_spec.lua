-- Every node of wits.tree. A job logs "a" as it starts and "/a" as it ends.
local chart = require "spec.support.chart"
local wits = require "wits"

local tree = wits.tree
local flag, job, step = chart.flag, chart.job, chart.step

local function fails(name, seconds) return job(name, seconds, false) end

-- An agent that logs "yes" or "no" when the tree ends, and goes round again.
local function ticking(root, think)
  local on = { success = { action = chart.says "yes" }, failure = { action = chart.says "no" } }
  return chart.spawn { think = think, { "a", tree = root, on = on }, { "b" } }
end

local function first_think(root) return step((ticking(root))) end

describe("a tree", function()
  it("fires its result at a state that handles it, however far out", function()
    local bob = chart.spawn {
      { "out", on = { failure = "b" } },
      { "a", parent = "out", tree = fails "x" },
      { "b" },
    }
    assert.equal("x /x -a -out +b", step(bob))
  end)

  it("starts over at the next think if none does", function()
    local bob =
      chart.spawn { think = 0.5, { "a", tree = job "x" }, { "b", on = { success = "a" } } }
    assert.equal("x /x x /x", step(bob, 10))
  end)
end)

describe("a leaf:", function()
  it("action fails by returning false, or nil and a reason", function()
    assert.equal("no", first_think(tree.action(function() return false end)))
    assert.equal("yes", first_think(tree.action(function() end)))
    assert.equal("yes", first_think(tree.action(function() return 0 end)))
    assert.equal("no", first_think(tree.action(function() return nil, "stuck" end)))
    assert.equal("yes", first_think(tree.action(function() return nil, nil end)))
  end)

  it("action fails with an await that times out, but not with a wait that ends", function()
    local function ending(action) return step(ticking(tree.action(action)), 2) end
    assert.equal("no", ending(function(self) return self:await("bell", 0.1) end))
    assert.equal("yes", ending(function(self) return self:wait(0.1) end))
    assert.equal(
      "timeout yes",
      ending(function(self) chart.note(self, select(2, self:await(flag "never", 0.1))) end)
    )
  end)

  it("action gets the latest finding of a condition or during", function()
    local tell = tree.action(chart.note)
    local bob = ticking(tree.sequence {
      tree.condition(flag "hot"),
      tree.condition(flag "plain"),
      tell,
      tree.during(flag "wet", tree.sequence { tree.wait(0.1), tell }),
    })
    bob.hot, bob.wet, bob.plain = "x", "old", true
    assert.equal("x", step(bob))
    bob.wet = "new"
    assert.equal("new yes", step(bob))
  end)

  it("action hears an event at once, and the tree goes on at the next think", function()
    local listen = tree.action(function(self) chart.note(self, self:await("bell")) end)
    local bob = ticking(tree.sequence { listen, job "x" })
    step(bob, 3)
    bob:fire("bell", "ding")
    assert.equal("ding", chart.log(bob))
    assert.equal("x /x yes", step(bob))
  end)

  it("condition is its sense", function()
    assert.equal("yes", first_think(tree.condition(flag "name")))
    assert.equal("no", first_think(tree.condition(wits.sense.near("cat", 1))))
  end)

  it("wait asks a function for its time whenever it starts", function()
    local bob = ticking(tree.wait(flag "pause"))
    bob.pause = 0.5
    assert.equal("", step(bob, 5))
    bob.pause = 0
    assert.equal("yes yes", step(bob, 2))
  end)
end)

describe("a composite:", function()
  it("sequence stops at a failure, and selector at a success", function()
    assert.equal("a /a b /b yes", first_think(tree.sequence { job "a", job "b" }))
    assert.equal("a /a no", first_think(tree.sequence { fails "a", job "b" }))
    assert.equal("a /a b /b yes", first_think(tree.selector { fails "a", job "b", job "c" }))
    assert.equal("a /a b /b no", first_think(tree.selector { fails "a", fails "b" }))
  end)

  it("sequence and selector do not go back to earlier children", function()
    local bob = ticking(tree.sequence { job "a", tree.selector { fails "b", job("c", 1) } })
    assert.equal("a /a b /b c", step(bob, 10))
    assert.equal("/c yes", step(bob))
  end)

  it("priority aborts the running branch before an earlier one's action starts", function()
    local urgent = tree.sequence { tree.condition(flag "hot"), job("a", 0.2) }
    local bob = ticking(tree.priority { urgent, job("b", 9) })
    assert.equal("b", step(bob, 5))
    bob.hot = true
    assert.equal("/b a", step(bob))
    bob.hot = false
    assert.equal("/a yes b", step(bob, 3))
  end)

  it("priority aborts it before an earlier wait, or when an earlier condition succeeds", function()
    for earlier, log in pairs { [tree.wait(9)] = "/b", [tree.condition(flag "hot")] = "/b yes" } do
      local urgent = tree.sequence { tree.condition(flag "hot"), earlier }
      local bob = ticking(tree.priority { urgent, job("b", 9) })
      step(bob)
      bob.hot = true
      assert.equal(log, step(bob))
    end
  end)

  it("priority leaves a branch its finding when an earlier one fails on conditions", function()
    local bob = ticking(tree.priority {
      tree.sequence { tree.condition(flag "hot"), tree.condition(flag "never") },
      tree.sequence { tree.condition(flag "wet"), tree.wait(0.2), tree.action(chart.note) },
    })
    bob.hot, bob.wet = "x", "y"
    assert.equal("y yes", step(bob, 3))
  end)

  it("parallel succeeds with all, and runs none twice", function()
    local bob = ticking(tree.parallel { job("a", 0.3), job "b", job("c", 0.1) })
    assert.equal("a b /b c /c /a yes", step(bob, 4))
    assert.equal("a b /b c", step(bob))
  end)

  it("parallel fails with any, and aborts the rest", function()
    local bob = ticking(tree.parallel { job("a", 9), fails("b", 0.1), job("c", 9) })
    assert.equal("a b c /b /a /c no", step(bob, 2))
  end)

  it("random stays with one child, drawn evenly and repeatably", function()
    local root = tree.random { job("a", 0.1), fails("b", 0.1) }
    local log = step(ticking(root), 400)
    local _, successes = log:gsub("a /a yes", "")
    local _, failures = log:gsub("b /b no", "")
    assert.equal(200, successes + failures)
    assert.near(100, successes, 25)
    assert.equal(log, step(ticking(root), 400))
  end)
end)

describe("utility", function()
  local function choosing(inertia, first)
    local bob = ticking(tree.utility {
      { score = flag "hot", first or job("a", 9) },
      { score = flag "wet", job("b", 9) },
      inertia = inertia,
    })
    return function(x, y)
      bob.hot, bob.wet = x, y
      return step(bob)
    end
  end

  it("runs the best, and aborts it before a better one starts", function()
    local think = choosing()
    assert.same({ "b", "", "/b a" }, { think(-2, -1), think(1, 2), think(3, 2) })
  end)

  it("gives a tie to the running option, or else the first", function()
    local think = choosing()
    assert.same({ "a", "/a b", "" }, { think(1, 1), think(1, 2), think(2, 2) })
  end)

  it("adds inertia to the running option", function()
    local think = choosing(0.5)
    assert.same(
      { "a", "", "/a b", "" },
      { think(1, 0), think(1, 1.5), think(1, 1.6), think(2, 1.6) }
    )
  end)

  it("falls to the next best, undisturbed, while the best fails on conditions", function()
    local think = choosing(0, tree.condition(flag "never"))
    assert.same({ "b", "" }, { think(2, 1), think(2, 1) })
  end)

  it("faults on a score that is no number", function()
    assert.error_matches(function() choosing()(1, 0 / 0) end, "a score must return a number")
  end)
end)

describe("a decorator:", function()
  it("invert swaps the results", function()
    assert.equal("a /a yes", first_think(tree.invert(fails "a")))
    assert.equal("a /a no", step(ticking(tree.invert(job("a", 0.1))), 2))
  end)

  it("loop repeats so many times, and fails with its child", function()
    assert.equal("a /a a /a yes", step(ticking(tree.loop(2, job("a", 0.1))), 3))
    assert.equal("yes", first_think(tree.loop(0, job "a")))
    assert.equal("a /a no", first_think(tree.loop(fails "a")))
  end)

  it(
    "loop starts one round a think, so it cannot freeze the game",
    function() assert.equal("a /a a /a a /a", step(ticking(tree.loop(job "a")), 3)) end
  )

  it("timeout aborts a late child, and fails", function()
    local bob = ticking(tree.timeout(1, job("a", 9)))
    assert.equal("a", step(bob, 10))
    assert.equal("/a no", step(bob))
  end)

  it("timeout spares a child that ended in time, though between two thinks", function()
    local function result(child, rings)
      local bob = ticking(tree.timeout(1, child), 0.5)
      step(bob, 9)
      if rings then bob:fire("bell") end
      return step(bob, 2):match("%a+$")
    end
    local listen = tree.action(function(self) self:await("bell") end)
    assert.equal("yes", result(listen, true))
    assert.equal("yes", result(tree.wait(0.9)))
    assert.equal("yes", result(job("a", 0.9)))
    assert.equal("no", result(listen))
    assert.equal("no", result(tree.wait(1)))
    assert.equal("no", result(tree.sequence { tree.wait(0.9), tree.wait(0.2) }))
  end)

  it("timeout does not outlive its child, its branch or its state", function()
    local bob = ticking(tree.sequence { tree.timeout(0.5, job("a", 0.1)), job("b", 9) })
    assert.equal("a /a b", step(bob, 20))

    local slow = tree.timeout(1, job("a", 9))
    bob = ticking(tree.priority { tree.during(flag "hot", job("b", 9)), slow })
    step(bob, 8)
    bob.hot = true
    assert.equal("/a b", step(bob, 8))
    bob.hot = false
    assert.equal("/b a", step(bob, 10))
    bob:switch("a")
    assert.equal("/a -a +a a", step(bob, 10))
  end)

  it("cooldown counts from the child's end, and outlives the state", function()
    local bob = ticking(tree.selector { tree.cooldown(1, job("a", 0.5)), tree.wait(0) })
    assert.equal("a /a yes", step(bob, 6))
    bob:switch("b")
    bob:switch("a")
    assert.is_nil(step(bob, 9):find("a$"))
    assert.equal("a", step(bob))
  end)

  it("cooldown starts on an abort or a failed action, but not on a failed condition", function()
    local bob = ticking(tree.cooldown(1, tree.during(flag "hot", job("a", 9))))
    assert.equal("no", step(bob))
    bob.hot = true
    assert.equal("a", step(bob))
    bob:switch("a")
    assert.equal("/a -a +a no", step(bob))
    assert.equal("a /a no no", step(ticking(tree.cooldown(1, fails "a")), 2))
  end)

  it("cooldown counts in the world's hash", function()
    local function hash(seconds)
      local _, world = ticking(tree.cooldown(seconds, job "a"))
      world:step()
      return world:hash()
    end
    assert.equal(hash(1), hash(1))
    assert.not_equal(hash(1), hash(2))
  end)

  it("during aborts its child when the sense fails", function()
    local bob = ticking(tree.during(flag "hot", job("a", 9)))
    assert.equal("no", step(bob))
    bob.hot = true
    assert.equal("a", step(bob, 3))
    bob.hot = false
    assert.equal("/a no", step(bob))
  end)
end)
