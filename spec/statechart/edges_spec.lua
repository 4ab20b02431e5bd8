-- Guards, edges without a target, rules, and chains of instant transitions.
local chart = require "spec.support.chart"
local wits = require "wits"

local fire, flag, says, step = chart.fire, chart.flag, chart.says, chart.step

describe("an edge in a statechart", function()
  it("is the first whose guard passes, in its state or else above", function()
    local function above(least)
      return function(_, damage) return damage > least end
    end
    local function after_hit(damage)
      local bob = chart.spawn {
        { "up", on = { hit = { action = says "shrug" } } },
        {
          "well",
          parent = "up",
          on = { hit = { { guard = above(9), to = "dead" }, { guard = above(3), to = "hurt" } } },
        },
        { "hurt", parent = "up" },
        { "dead" },
      }
      bob:fire("hit", damage)
      return chart.log(bob)
    end
    assert.equal("-well -up +dead", after_hit(10))
    assert.equal("-well +hurt", after_hit(4))
    assert.equal("shrug", after_hit(1))
  end)

  it("without a target leaves nothing, and hides the event from outer states", function()
    local bob, world = chart.spawn {
      { "out", on = { ping = "gone", mute = "gone" } },
      { "in", parent = "out", on = { ping = { action = says "pong" }, mute = {} } },
      { "gone" },
    }
    world:run(1)
    assert.equal("pong", fire(bob, "ping", "mute"))
    assert.near(1, bob:time_in_state(), 1e-9)
    assert.same({}, bob:history())
  end)

  it("is traced as taken, handled, refused or ignored", function()
    local bob, world = chart.spawn {
      { "out", on = { go = "gone", ping = {}, try = { guard = flag "never", to = "gone" } } },
      { "in", parent = "out" },
      { "gone" },
    }
    local trace = chart.trace(world)
    fire(bob, "ping", "try", "go", "go")
    assert.equal("handled:ping refused:try transition:gone ignored:go", trace())
  end)
end)

describe("a rule", function()
  it("of an inner state goes before an outer one's", function()
    local bob = chart.spawn {
      { "out", when = { { flag "hot", to = "gone" } } },
      { "a", parent = "out", when = { { flag "hot", to = "b" } } },
      { "b", parent = "out" },
      { "gone" },
    }
    bob.hot = true
    assert.equal("-a +b", step(bob))
    assert.equal("-b -out +gone", step(bob))
  end)

  it("whose target is active does nothing, and ends its list", function()
    local bob = chart.spawn {
      when = { { flag "scared", to = "flee", action = says "!" }, { flag "hungry", to = "eat" } },
      { "eat" },
      { "flee" },
    }
    bob.scared, bob.hungry = true, true
    assert.equal("-eat ! +flee", step(bob, 5))
    bob.scared = false
    assert.equal("-flee +eat", step(bob, 5))
  end)

  it("that names its own state re-enters it", function()
    local bob = chart.spawn { { "a", when = { { wits.sense.after(1), to = "a" } } } }
    assert.equal("-a +a -a +a", step(bob, 25))
  end)

  it("does not time out a state that has been left", function()
    local bob = chart.spawn {
      { "a", on = { go = "b" }, when = { { wits.sense.after(1), to = "late" } } },
      { "b", on = { go = "a" } },
      { "late" },
    }
    step(bob, 9)
    fire(bob, "go")
    assert.equal("", step(bob, 20))
    fire(bob, "go")
    assert.equal("", step(bob, 9))
    assert.equal("-a +late", step(bob))
  end)

  it("with no sense is followed at once, before the next event", function()
    local bob = chart.spawn {
      { "a", on = { go = "choice" } },
      {
        "choice",
        enter = function(self) self:fire("go") end,
        on = { go = "a" },
        when = { { guard = flag "never", to = "a" }, { to = "b" } },
      },
      { "b", on = { go = "c" } },
      { "c" },
    }
    assert.equal("-a +choice -choice +b -b +c", fire(bob, "go"))
  end)

  it("with no sense is followed on the first entry, and checked every tick", function()
    local bob = chart.spawn {
      { "a", when = { { to = "b" } } },
      { "b", when = { { guard = flag "ready", to = "c" } } },
      { "c" },
    }
    assert.equal("+a -a +b", bob.start)
    assert.equal("", step(bob, 3))
    bob.ready = true
    assert.equal("-b +c", step(bob))
  end)

  it("with no sense sees a change in another region", function()
    local function has_walked(self) return self:in_state("walk") end
    local bob = chart.spawn {
      { "both", parallel = true },
      { "legs", parent = "both" },
      { "stand", parent = "legs", on = { go = "walk" } },
      { "walk", parent = "legs" },
      { "arms", parent = "both" },
      { "idle", parent = "arms", when = { { guard = has_walked, to = "swing" } } },
      { "swing", parent = "arms" },
    }
    assert.equal("-stand +walk -idle +swing", fire(bob, "go"))
  end)
end)

describe("a cycle of instant transitions", function()
  local function fault_of(a, b)
    a[1], b[1] = "a", "b"
    local bob, world, machine = chart.spawn {
      faults = true,
      { "calm", on = { go = "a" }, stay = says "alive" },
      a,
      b,
    }
    local ann = world:spawn { brain = machine, data = { notes = {} } }
    fire(bob, "go")
    assert.equal("+calm alive", step(ann))
    assert.equal("", step(bob, 3))
    assert.equal(1, #world.data.faults)
    return world.data.faults[1]
  end
  local function go(self) self:fire("go") end

  it("through rules is a fault that prints it", function()
    local message = fault_of({ when = { { to = "b" } } }, { when = { { to = "a" } } })
    assert.matches("more than 1000 transitions.*(%a) %-> %a %-> %1", message)
  end)

  it("through events is too", function()
    local message = fault_of({ enter = go, on = { go = "b" } }, { enter = go, on = { go = "a" } })
    assert.matches("(%a) %-> %a %-> %1, on event 'go'", message)
  end)

  it("through a `run` that returns at once is too", function()
    assert.matches("a %-> a", fault_of({ run = function() return "go" end, on = { go = "a" } }, {}))
  end)

  it("through a coroutine that answers its own event is too", function()
    local function echo(self)
      repeat
        self:fire("go")
      until not self:await("go")
    end
    assert.matches("more than 1000.*on event 'go'", fault_of({ run = echo }, {}))
  end)
end)
