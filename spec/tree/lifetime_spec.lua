-- Each start of an action gets exactly one finish or abort, whatever happens meanwhile.
local chart = require "spec.support.chart"
local wits = require "wits"

local tree = wits.tree
local job, step = chart.job, chart.step

local CHORES = [[
state("a", { on = { go = "b" }, stay = function() return 1 end, tree = tree.sequence {
  tree.action("quick", function(self) assert(not self.clumsy, "oops") end),
  tree.cooldown(5, tree.action("slow", function(self)
    local _ <close> = on_close(self, "/slow")
    self:await("bell", 1)
  end)),
  tree.action("last", function(self) self:wait(9) end),
} })
state("b", {})
]]

local function midway()
  local bob, reload = chart.load(CHORES)
  local trace = chart.trace(bob.world)
  step(bob, 5)
  assert.equal("action:quick success:quick action:slow", trace())
  return bob, reload, trace
end

describe("the running action is aborted, and a finished one is not,", function()
  it("before its state's `exit`", function()
    local bob, _, trace = midway()
    assert.equal("/slow -a +b", chart.fire(bob, "go"))
    assert.equal("abort:slow transition:b", trace())
  end)

  it("on despawn", function()
    local bob, _, trace = midway()
    bob:despawn()
    assert.equal("/slow -a", chart.log(bob))
    assert.equal("abort:slow despawn:a", trace())
  end)

  it("on a reload that changes the tree", function()
    local bob, reload, trace = midway()
    assert.equal("/slow -a +a", reload("tree.cooldown(5,", "tree.loop(5,"))
    step(bob)
    assert.equal("restart:a abort:slow action:quick success:quick action:slow", trace())
  end)

  it("even if the tree has not yet seen it finish", function()
    local bob, _, trace = midway()
    bob:fire("bell")
    bob:despawn()
    assert.equal("success:slow handled:bell despawn:a", trace())
  end)
end)

describe("a tree", function()
  it("goes on through a reload that leaves it alone, with its cooldowns", function()
    local bob, reload, trace = midway()
    local earlier = 'state("new", { tree = tree.sequence { tree.wait(1) } }) state("a"'
    assert.equal("", reload("return 1", "return 2", 'state("a"', earlier) .. step(bob, 5))
    step(bob)
    assert.equal("success:slow action:last", trace())
    reload()
    bob:switch("a")
    step(bob)
    assert.equal("abort:last transition:a action:quick success:quick", trace())
  end)

  it("is restarted by the reload after an action's fault", function()
    local bob, reload, faults = chart.load(CHORES)
    local trace = chart.trace(bob.world)
    bob.clumsy = true
    step(bob, 3)
    assert.same({ "main.lua:6: oops (agent 1 'bob', state 'a', tick 1)" }, faults)
    assert.equal("action:quick failure:quick", trace())
    assert.equal("-a +a", reload())
  end)

  for what, case in pairs {
    ["leaves the state"] = { function(self) self:switch("b") end, "-a +b" },
    ["re-enters it"] = { function(self) self:switch("a") end, "-a +a" },
    ["despawns"] = { function(self) self:despawn() end, "-a" },
    ["removes the state"] = { function(self) self.machine:remove_state("a") end, "-a +b" },
  } do
    it("stops where an action " .. what, function()
      local root = tree.parallel { job("x", 9), tree.action(case[1]), job "late" }
      local bob, _, machine = chart.spawn { { "a", tree = root }, { "b" } }
      bob.machine = machine
      assert.equal("x /x " .. case[2], step(bob))
    end)
  end

  it("goes on after an action that edits the machine", function()
    local grow = tree.action(function(self) self.machine:state("new") end)
    local bob, _, machine = chart.spawn { { "a", tree = tree.sequence { grow, job("x", 9) } } }
    bob.machine = machine
    assert.equal("x", step(bob, 3))
  end)

  it("of random shape never runs two actions at once, or loses one", function()
    local random = math.random
    local function chance() return random(3) > 1 end
    local function act(self)
      assert(not self.busy, "the last action has not ended")
      self.busy, self.count = true, self.count + 1
      local _ <close> = setmetatable({}, { __close = function() self.busy = false end })
      if chance() then self:await("bell", random() / 2) end
      return chance()
    end
    local leaves = { tree.action(act), tree.action(act), tree.condition(chance), tree.wait(0.2) }
    local function grow(depth)
      if depth == 0 then return leaves[random(#leaves)] end
      local a, b = grow(depth - 1), grow(random(0, depth - 1))
      local choices = {
        tree.sequence { a, b },
        tree.selector { a, b },
        tree.priority { a, b },
        tree.priority { b, a },
        tree.random { a, b },
        tree.utility {
          { score = function() return random() end, a },
          { score = chart.flag "half", b },
        },
        tree.invert(a),
        tree.loop(2, a),
        tree.timeout(0.3, a),
        tree.cooldown(0.2, a),
        tree.during(chance, a),
      }
      return choices[random(#choices)]
    end
    local started = 0
    for seed = 1, 60 do
      math.randomseed(seed)
      local bob, world = chart.spawn { { "a", tree = grow(5) } }
      bob.count, bob.half = 0, 0.5
      for _ = 1, 40 do
        world:step()
        if not chance() then world:broadcast("bell") end
      end
      bob:despawn()
      assert.is_falsy(bob.busy)
      started = started + bob.count
    end
    assert.is_true(started > 500)
  end)
end)
