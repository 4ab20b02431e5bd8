local chart = require "spec.support.chart"
local wits = require "wits"

local fire, says, step = chart.fire, chart.says, chart.step

local function spawn(work)
  work[1], work.parent = "work", "day"
  return chart.spawn {
    on = { stun = "stunned", freeze = "frozen", wake = wits.back, die = "dead", resume = "last" },
    { "day" },
    { "last", parent = "day", history = "deep" },
    work,
    { "rest", parent = "day" },
    { "stunned", interrupt = true },
    { "frozen", interrupt = true },
    { "dead" },
  }
end

describe("an interrupt", function()
  it("suspends without `exit`, and wits.back resumes without `enter`", function()
    local bob = spawn { stay = says "stay" }
    assert.equal("+stunned", fire(bob, "stun"))
    assert.same({ "stunned" }, bob:states())
    assert.is_false(bob:in_state("day"))
    assert.equal("", step(bob))
    assert.equal("-stunned", fire(bob, "wake"))
    assert.equal("stay", step(bob))
    assert.same({
      { tick = 0, from = "work", to = "stunned", event = "stun" },
      { tick = 1, from = "stunned", to = "work", event = "wake" },
    }, bob:history())
  end)

  for what, case in pairs {
    ["the clock"] = { { when = { { wits.sense.after(1), action = says "done" } } }, 6 },
    ["a `run`"] = { { run = function(self) says "done"(self, self:wait(1)) end }, 6 },
    ["a tree's wait"] = {
      { tree = wits.tree.sequence { wits.tree.wait(1), wits.tree.action(says "done") } },
      7,
    },
  } do
    it("stops " .. what, function()
      local bob = spawn(case[1])
      step(bob, 4)
      fire(bob, "stun")
      assert.equal("", step(bob, 50))
      fire(bob, "wake")
      assert.near(0.4, bob:time_in_state(), 1e-9)
      assert.equal("", step(bob, case[2] - 1))
      assert.equal("done", step(bob))
    end)
  end

  it("does not abort a tree's action, or charge its timeout", function()
    local bob = spawn { tree = wits.tree.timeout(2, chart.job("dig", 1)) }
    assert.equal("dig", step(bob))
    assert.equal("+stunned", fire(bob, "stun") .. step(bob, 50))
    assert.equal("-stunned", fire(bob, "wake") .. step(bob, 9))
    assert.equal("/dig", step(bob))
  end)

  it("lets the action that caused it count as done", function()
    local trip = wits.tree.action(function(self) self:fire("stun") end)
    local bob = spawn { tree = wits.tree.sequence { trip, chart.job("next", 9) } }
    assert.equal("+stunned", step(bob, 3))
    assert.equal("-stunnednext", fire(bob, "wake") .. step(bob))
  end)

  it("sets the order aside, and puts it back", function()
    local bob = spawn { enter = function(self) self:seek(10, 0) end }
    step(bob, 10)
    fire(bob, "stun")
    step(bob, 10)
    assert.near(1, bob:position(), 1e-4)
    bob:move(-1, 0)
    fire(bob, "wake")
    step(bob, 10)
    assert.equal("seek", (bob:order()))
    assert.near(2, bob:position(), 1e-4)
  end)

  it("puts back a route where it broke off, and an arrival", function()
    local bob = spawn {
      enter = function(self) self:follow({ { 1, 0 }, { 1, 3 } }, { within = 0 }) end,
      when = { { wits.sense.arrived(), to = "rest" } },
    }
    step(bob, 20)
    fire(bob, "stun", "wake")
    assert.equal("", step(bob, 18))
    assert.equal("-work +rest", step(bob, 4))
  end)

  it("cannot put back an order aimed at an agent that has gone", function()
    local bob, world = spawn {}
    local prey = world:spawn { x = 5 }
    bob:seek(prey)
    fire(bob, "stun")
    prey:despawn()
    world:spawn { x = -5 }
    fire(bob, "wake")
    step(bob, 5)
    assert.equal(0, (bob:position()))
  end)

  it("hides events from the suspended states", function()
    local bob =
      spawn { on = { tired = "rest" }, run = function(self) error(self:await("bell")) end }
    assert.equal("+stunned -stunned", fire(bob, "stun", "tired", "bell", "wake"))
  end)

  it("can be re-entered, and stacked on", function()
    local bob = spawn {}
    assert.equal("+stunned -stunned +stunned +frozen", fire(bob, "stun", "stun", "freeze"))
    assert.equal("-frozen", fire(bob, "wake"))
    assert.equal("-stunned", fire(bob, "wake"))
    assert.equal("work", bob:state())
  end)

  it("is in the stack only once", function()
    local bob = spawn {}
    fire(bob, "stun", "freeze")
    assert.equal("-stunned +stunned -stunned -frozen", fire(bob, "stun", "wake", "wake"))
  end)

  it("exits all that it suspended on any other way out, or a despawn", function()
    for _, leave in ipairs { "fire", "despawn" } do
      local bob = spawn { tree = chart.job("dig", 9) }
      step(bob)
      fire(bob, "stun", "freeze")
      bob[leave](bob, leave == "fire" and "die" or nil)
      assert.matches("^%-frozen %-stunned /dig %-work %-day", chart.log(bob))
    end
  end)

  it("lets history remember what it suspended", function()
    local bob = spawn {}
    bob:switch("rest")
    fire(bob, "stun")
    assert.equal("-stunned -rest -day +day +rest", fire(bob, "resume"))
  end)

  it("goes back to the initial state when nothing is suspended", function()
    local _, world, machine = spawn {}
    local ann = world:spawn { brain = machine, state = "stunned", data = { notes = {} } }
    assert.equal("+stunned -stunned +day +work", fire(ann, "wake"))
  end)

  it("may have states of its own, and suspends every region", function()
    local bob = chart.spawn {
      { "both", parallel = true, on = { stun = "down" } },
      { "legs", parent = "both" },
      { "arms", parent = "both" },
      { "down", interrupt = true },
      { "lie", parent = "down", when = { { wits.sense.after(1), to = "rise" } } },
      { "rise", parent = "down", when = { { wits.sense.after(1), to = wits.back } } },
    }
    assert.equal("+down +lie", fire(bob, "stun"))
    assert.equal("-lie +rise -rise -down", step(bob, 20))
    assert.equal("legs arms", chart.leaves(bob))
  end)
end)
