local refuses = require "spec.support.refuses"
local solo = require "spec.support.solo"
local wits = require "wits"
require "wits.assert"

describe("the limit on", function()
  it("agents can be set, and counts only those present", function()
    local world = wits.world { limits = { agents = 2 } }
    local first = world:spawn {}
    world:spawn {}
    refuses("limit of 2 agents (limits.agents)", function() world:spawn {} end)
    first:despawn()
    assert.equal(3, world:spawn({}).id)
  end)

  it("coordinates refuses a point past it, and holds a body that gets there", function()
    local world = wits.world()
    local agent = world:spawn { x = 1e6 - 1, y = -1e6, speed = 1000 }
    refuses("within 1000000 of zero", function() agent:set { x = 1e6 + 1 } end)
    refuses("within 1000000 of zero", function() agent:seek(0, -1e39) end)
    agent:move(1, -1)
    world:run(1)
    assert.same({ 1e6, -1e6 }, { agent:position() })
  end)

  it("a script's time holds while it runs another world", function()
    local function foresee() wits.world():run(1e7) end
    local _, world = solo({ { "a", { stay = foresee } } }, { limits = { seconds = 0.02 } })
    assert.error_matches(function() world:step() end, "ran too long")
  end)

  it("states leaves room for thousands of regions, each visited once in its turn", function()
    local machine, visits = wits.machine("m"), {}
    local function visited(name, spec)
      function spec.reason() visits[#visits + 1] = name end
      machine:state(name, spec)
    end
    visited("all", { parallel = true })
    local expected = {}
    for number = 1, 3000 do
      local region, a, b = "r" .. number, "a" .. number, "b" .. number
      visited(region, { parent = "all" })
      visited(a, { parent = region, on = { go = b } })
      visited(b, { parent = region })
      table.move({ b, region }, 1, 2, #expected + 1, expected)
    end
    local world = wits.world()
    world:spawn({ brain = machine }):fire("go")
    world:step()
    assert.equal(table.concat(expected, " ") .. " all", table.concat(visits, " "))
  end)

  it("states is 10,000, all of them usable", function()
    local machine = wits.machine("m")
    for number = 1, 10000 do
      machine:state("s" .. number, { on = { go = "s" .. number % 10000 + 1 } })
    end
    refuses("limit of 10000 states", function() machine:state("one more") end)
    local agent = wits.world():spawn { brain = machine, state = "s9999" }
    agent:fire("go")
    assert.in_state(agent, "s10000")
  end)

  it("nested states is 100", function()
    local function nested(levels)
      local machine = wits.machine("m"):state("s1")
      for level = 2, levels do
        machine:state("s" .. level, { parent = "s" .. level - 1 })
      end
      return wits.world():spawn { brain = machine }
    end
    assert.equal("s100", nested(100):state())
    assert.matches("limits_spec.lua:%d+: .*limit of 100 levels", select(2, pcall(nested, 101)))
  end)

  it("nested senses is 100", function()
    local deep = wits.sense.after(0)
    for _ = 2, 100 do
      deep = wits.sense.all(deep)
    end
    refuses("limit of 100 levels", function() wits.sense.no(deep) end)
    local bob, world = solo { { "a", { when = { { deep, to = "b" } } } }, { "b" } }
    world:step()
    assert.in_state(bob, "b")
  end)

  it("senses in a machine stops one that doubles at each level", function()
    local wide = wits.sense.arrived()
    for _ = 1, 60 do
      wide = wits.sense.any(wide, wide)
    end
    local machine = wits.machine("m"):state("a", { when = { { wide, to = "a" } } })
    refuses("limit of 100000", function() wits.world():spawn { brain = machine } end)
  end)

  describe("waiting events", function()
    local options = { limits = { events = 10 } }
    local function count(self) self.heard = (self.heard or 0) + 1 end
    local ON = { ping = { action = count } }

    it("can be set, and counts only those in the queue", function()
      local function burst(self, size)
        for _ = 1, size or 0 do
          self:fire("ping")
        end
      end
      local bob = solo({ { "a", { on = ON, enter = burst } } }, options)
      bob:switch("a", 10)
      bob:switch("a", 10)
      assert.equal(20, bob.heard)
      assert.error_matches(function() bob:switch("a", 11) end, "10 waiting events %(limits.events")
    end)

    it("holds for timers", function()
      local bob, world = solo({ { "a", { on = ON } } }, options)
      for _ = 1, 10 do
        bob:fire_after(1, "ping")
      end
      refuses("limit of 10 waiting events", function() bob:fire_after(1, "ping") end)
      world:run(1)
      assert.equal(10, bob.heard)
    end)

    it("refuses a broadcast whole", function()
      local bob, world, machine = solo({ { "a", { on = ON } } }, options)
      for _ = 1, 10 do
        world:spawn { brain = machine }
      end
      refuses("limits.events", function() world:broadcast("ping") end)
      assert.is_nil(bob.heard)
    end)

    it("stops events that multiply", function()
      local function twice(self)
        self:fire("ping")
        self:fire("ping")
      end
      local bob = solo({ { "a", { on = { ping = { action = twice } } } } }, options)
      assert.error_matches(function() bob:fire("ping") end, "limits.events")
    end)
  end)

  it("anything must be a number above zero", function()
    for _, limit in ipairs { 0, -1, 0 / 0, "1" } do
      refuses("limits: agents must be", function() wits.world { limits = { agents = limit } } end)
    end
    assert.equal(1, wits.world({ limits = { agents = math.huge } }):spawn({}).id)
  end)
end)
