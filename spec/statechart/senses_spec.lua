-- Senses made of other senses, filters, and numbers that differ between agents.
local chart = require "spec.support.chart"
local sense = require("wits").sense

local flag, step = chart.flag, chart.step

local function watching(what)
  return chart.spawn {
    faults = true,
    { "a", enter = function(self) self.reach = 3 end, when = { { what, to = "b" } } },
    { "b", enter = function(self, finding) self.found = finding end },
  }
end

describe("held", function()
  it("holds after an unbroken stretch, and finds what its sense does", function()
    local bob = watching(sense.held(flag "hot", 1))
    bob.hot = "first"
    assert.equal("", step(bob, 9))
    bob.hot = nil
    step(bob)
    bob.hot = "second"
    assert.equal("", step(bob, 9))
    assert.equal("-a +b(second)", step(bob))
  end)

  it("counts from when a far agent comes into range", function()
    local bob, world = watching(sense.held(sense.near("cat", 2), 1))
    world:spawn({ tags = { "cat" }, x = 10.05 }):move(-1, 0)
    world:run(10)
    assert.equal(91, bob:history()[1].tick)
  end)

  it("keeps time while an earlier operand decides", function()
    local bob = watching(sense.all(flag "late", sense.held(flag "hot", 1)))
    bob.hot = true
    step(bob, 20)
    bob.late = true
    assert.equal("-a +b", step(bob))
  end)

  it("keeps time in the ticks when an inner or earlier rule is taken", function()
    local bob = chart.spawn {
      {
        "out",
        when = {
          { flag "noisy", action = function() end },
          { sense.held(flag "hot", 1), to = "gone" },
        },
      },
      { "pace", parent = "out", when = { { sense.after(0.3), to = "pace" } } },
      { "gone" },
    }
    bob.hot, bob.noisy = true, true
    step(bob, 5)
    bob.noisy = false
    step(bob, 4)
    assert.equal("-pace -out +gone", step(bob))
  end)

  it("starts again with its state", function()
    local bob = chart.spawn { { "a", when = { { sense.held(flag "hot", 1), to = "a" } } } }
    bob.hot = true
    assert.equal("-a +a -a +a", step(bob, 29))
  end)
end)

describe("a combined sense", function()
  local function not_first(first) return sense.no(first) end
  for name, case in pairs {
    ["any finds what the first that holds does"] = { sense.any, { wet = "y" }, "-a +b(y)" },
    ["any prefers the earlier"] = { sense.any, { hot = "x", wet = "y" }, "-a +b(x)" },
    ["any needs one"] = { sense.any, {}, "" },
    ["all finds what its first does"] = { sense.all, { hot = "x", wet = "y" }, "-a +b(x)" },
    ["all needs all"] = { sense.all, { hot = "x" }, "" },
    ["no finds nothing"] = { not_first, { wet = "y" }, "-a +b" },
    ["no is the opposite"] = { not_first, { hot = "x" }, "" },
  } do
    it(name, function()
      local bob = watching(case[1](flag "hot", flag "wet"))
      bob.hot, bob.wet = case[2].hot, case[2].wet
      assert.equal(case[3], step(bob))
    end)
  end

  it("wakes for whichever operand changes first", function()
    local bob, world = watching(sense.any(sense.after(60), sense.near("cat", 1), sense.after(2)))
    world:run(3)
    assert.equal(20, bob:history()[1].tick)
  end)
end)

describe("a filter", function()
  local function is_weaker(other, self) return other.strength < self.strength end
  for name, what in pairs {
    near = sense.near("cat", 5, is_weaker),
    sees = sense.sees("cat", 5, math.pi, is_weaker),
    touching = sense.touching("cat", is_weaker),
  } do
    it("makes " .. name .. " find the nearest that passes, whenever one does", function()
      local bob, world = watching(what)
      local cats = {}
      for i, strength in ipairs { 9, 3, 2 } do
        cats[i] = world:spawn { tags = { "cat" }, x = i / 4, data = { strength = strength } }
      end
      bob.strength = 1
      assert.equal("", step(bob, 5))
      bob.strength = 5
      step(bob)
      assert.equal(cats[2].id, bob.found.id)
    end)
  end
end)

describe("a function in place of a number", function()
  it("is called once, after `enter`", function()
    local bob, world = watching(sense.near("cat", flag "reach"))
    local cat = world:spawn { tags = { "cat" }, x = 4 }
    bob.reach = 100
    assert.equal("", step(bob, 3))
    cat:set { x = 3 }
    assert.equal("-a +b", step(bob))
  end)

  it("gives each agent its own", function()
    local bob, world, machine = watching(sense.after(function(self) return self.id end))
    local ann = world:spawn { brain = machine, data = { notes = {} } }
    world:run(3)
    assert.same({ 10, 20 }, { bob:history()[1].tick, ann:history()[1].tick })
  end)

  it("is a fault at its own line if it gives no number", function()
    local _, world = watching(sense.after(function() end))
    assert.matches("senses_spec.lua:%d+: .*must return a number, not nil", world.data.faults[1])
  end)
end)
