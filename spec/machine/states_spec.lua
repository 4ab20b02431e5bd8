local diary = require "spec.support.diary"
local solo = require "spec.support.solo"
local wits = require "wits"
require "wits.assert"

describe("a flat machine", function()
  local log
  before_each(function() log = diary() end)

  it("enters its first state on spawning, with no payload, origin or event", function()
    local enter = spy.new(function() end)
    local bob = solo { { "a", { enter = enter } }, { "b" } }
    assert.spy(enter).was.called(1)
    assert.spy(enter).was.called_with(bob, nil, nil, nil)
    assert.same({ "a", { "a" }, {} }, { bob:state(), bob:states(), bob:history() })
  end)

  it("starts where `initial` says, or where the spawn does", function()
    local bob, world, machine = solo { { "a", log:state "a" }, { "b" }, { "c" }, initial = "b" }
    assert.equal("b", bob:state())
    assert.equal("c", world:spawn({ brain = machine, state = "c" }):state())
    assert.equal("", log:take())
  end)

  it("takes any string as a name, and matches it exactly", function()
    local names = { "巡逻", "a b", "A b", "a\0b", "a\0c", "%s", "1", "state", ("x"):rep(5000) }
    local states = {}
    for position, name in ipairs(names) do
      states[position] = { name, { on = { [name] = names[position % #names + 1] } } }
    end
    local bob = solo(states)
    for _, name in ipairs(names) do
      assert.equal(name, bob:state())
      bob:fire(name)
    end
    assert.equal(names[1], bob:state())
  end)

  it("runs the guard, exit, action and enter of an edge in that order", function()
    local edge = { to = "b", guard = log:noting("guard", tostring), action = log:noting "action" }
    local bob = solo { { "a", log:state("a", { on = { go = edge } }) }, { "b", log:state "b" } }
    bob:fire("go")
    assert.equal("+a, guard, -a, action, +b", log:take())
  end)

  it("tells each callback of a transition what it is about", function()
    local seen = {}
    local function keep(key)
      return function(...)
        seen[key] = { ... }
        return true
      end
    end
    local edge = { to = "b", guard = keep "guard", action = keep "action" }
    local bob = solo(
      { { "a", { on = { go = edge }, exit = keep "exit" } }, { "b", { enter = keep "enter" } } },
      { on_transition = keep "listener" }
    )
    assert.is_nil(seen.listener)
    bob:fire("go", 7)
    assert.same({
      guard = { bob, 7 },
      exit = { bob, "b", "go" },
      action = { bob, 7 },
      enter = { bob, 7, "a", "go" },
      listener = { bob, "a", "b", "go" },
    }, seen)
  end)

  it("hands over any payload as it is", function()
    local bob = solo { { "a", { on = { go = "a" }, enter = function(self, p) self.got = p end } } }
    for _, payload in ipairs { false, 0, "", {}, print, bob } do
      bob:fire("go", payload)
      assert.equal(payload, bob.got)
    end
  end)

  it("takes the first edge of a list whose guard passes, or none", function()
    local function above(least)
      return function(_, size) return size > least end
    end
    local edges = { { to = "big", guard = above(10) }, { to = "small", guard = above(0) } }
    for size, state in pairs { [11] = "big", [5] = "small", [0] = "a" } do
      local bob = solo { { "a", { on = { saw = edges } } }, { "big" }, { "small" } }
      bob:fire("saw", size)
      assert.in_state(bob, state)
    end
  end)

  it("stays put on an edge without `to`, and re-enters on one to its own state", function()
    local on = { poke = { action = log:noting "poked" }, again = "a" }
    local bob, world = solo { { "a", log:state("a", { on = on }) } }
    world:run(1)
    bob:fire("poke")
    assert.same({ "+a, poked", 1, {} }, { log:take(), bob:time_in_state(), bob:history() })
    bob:fire("again")
    assert.same({ "-a, +a", 0 }, { log:take(), bob:time_in_state() })
  end)

  it("applies the machine's own edges in every state that has no answer itself", function()
    local bob = solo {
      { "a" },
      { "armoured", { on = { hit = {} } } },
      { "unsure", { on = { hit = { to = "a", guard = function() return false end } } } },
      { "dead" },
      on = { hit = "dead" },
    }
    for from, to in pairs { a = "dead", armoured = "armoured", unsure = "dead" } do
      bob:switch(from)
      bob:fire("hit")
      assert.in_state(bob, to)
    end
  end)

  it("switches without an edge", function()
    local enter = spy.new(function() end)
    local bob = solo { { "a", log:state "a" }, { "b", { enter = enter } } }
    bob:switch("a")
    bob:switch("b", "why")
    assert.equal("+a, -a, +a, -a", log:take())
    assert.spy(enter).was.called_with(bob, "why", "a", nil)
  end)

  it("keeps the latest 64 transitions, oldest first", function()
    local bob, world = solo { { "a", { on = { go = "b" } } }, { "b", { on = { go = "a" } } } }
    for _ = 1, 100 do
      world:step()
      bob:fire("go")
    end
    local history = bob:history()
    assert.equal(64, #history)
    assert.same({ tick = 37, from = "a", to = "b", event = "go" }, history[1])
    assert.same({ tick = 100, from = "b", to = "a", event = "go" }, history[64])
  end)

  it("serves many agents and worlds, each in its own state", function()
    local bob, world, machine = solo { { "a", { on = { go = "b" } } }, { "b" } }
    local others = { world:spawn { brain = machine }, wits.world():spawn { brain = machine } }
    bob:fire("go")
    assert.same({ "b", "a", "a" }, { bob:state(), others[1]:state(), others[2]:state() })
  end)

  it("leaves an agent with no brain in no state", function()
    local rock = wits.world():spawn {}
    assert.is_nil(rock:state())
    assert.same({ {}, {}, false }, { rock:states(), rock:history(), rock:in_state("a") })
  end)

  describe("on despawning", function()
    it("exits once, while the agent's methods still work", function()
      local function exit(self, ...) self.last = { self:exists(), self:get("x"), ... } end
      local bob = solo { { "a", log:state("a", { exit = exit }) } }
      bob:despawn()
      bob:despawn()
      assert.equal("+a, -a", log:take())
      assert.same({ false, 0 }, bob.last)
    end)

    for _, place in ipairs { "exit", "action", "enter" } do
      it("gives every enter its exit, if it happens in a transition's " .. place, function()
        local hooks = { [place] = function(self) self:despawn() end }
        local edge = { to = "b", action = hooks.action }
        local bob = solo {
          { "a", log:state("a", { on = { go = edge }, exit = hooks.exit }) },
          { "b", log:state("b", { enter = hooks.enter }) },
        }
        bob:fire("go")
        assert.equal("+a, -a, +b, -b", log:take())
        assert.is_false(bob:exists())
      end)
    end

    it("neither enters nor exits if it never got to start", function()
      local brief = wits.machine("brief"):state("a", log:state "a")
      solo { { "a", { enter = function(self) self.world:spawn({ brain = brief }):despawn() end } } }
      assert.equal("", log:take())
    end)
  end)
end)
