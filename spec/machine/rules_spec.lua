local diary = require "spec.support.diary"
local solo = require "spec.support.solo"
local wits = require "wits"
require "wits.assert"

local sense = wits.sense
local function always() return true end
local function never() return false end

-- An agent that goes from "waiting" to "done" when the sense holds, and keeps what it found.
local function waiting_for(condition, options)
  return solo({
    { "waiting", { when = { { condition, to = "done" } } } },
    { "done", { enter = function(self, finding) self.found = finding end } },
  }, options)
end

-- The tick on which it is done, or nil after ten seconds.
local function done_at(agent)
  local world = agent.world
  return world:run_until(function() return agent:in_state("done") end, 10) and world:ticks() or nil
end

describe("`when`", function()
  it("takes the first rule that holds, and one a tick", function()
    local bob, world = solo {
      { "a", { when = { { never, to = "c" }, { always, to = "b" }, { always, to = "c" } } } },
      { "b", { when = { { always, to = "c" } } } },
      { "c" },
    }
    assert.in_state(bob, "a")
    world:step(2)
    assert.same(
      { { tick = 1, from = "a", to = "b" }, { tick = 2, from = "b", to = "c" } },
      bob:history()
    )
  end)

  it("is checked every tick, however seldom the machine thinks", function()
    local rule = { function(self) return self.world:ticks() == 7 end, to = "done" }
    assert.equal(7, done_at(solo { { "a", { when = { rule } } }, { "done" }, think = 5 }))
  end)

  it("gives guards and actions the finding, and passes over a rule whose guard refuses", function()
    local action, guard = spy.new(never), spy.new(never)
    local function seven() return 7 end
    local rules = { { seven, to = "b", guard = guard }, { seven, action = action } }
    local bob, world = solo { { "a", { when = rules } }, { "b" } }
    world:step(3)
    assert.in_state(bob, "a")
    assert.spy(guard).was.called_with(bob, 7)
    assert.spy(action).was.called_with(bob, 7)
    assert.spy(action).was.called(3)
  end)

  it("re-enters by a rule that names its own state", function()
    local log = diary()
    local _, world = solo { { "a", log:state("a", { when = { { sense.after(1), to = "a" } } }) } }
    world:run(2.5)
    assert.equal("+a, -a, +a, -a, +a", log:take())
  end)

  it("does nothing, and ends the list, at a rule whose `to` is already active", function()
    local log = diary()
    local bob, world = solo {
      { "idle" },
      { "flee", log:state "flee" },
      when = { { function(self) return not self.safe end, to = "flee" }, { always, to = "idle" } },
    }
    world:step(10)
    assert.equal("+flee", log:take())
    bob.safe = true
    world:step()
    assert.in_state(bob, "idle")
  end)

  it("asks the state before the machine", function()
    local own = { when = { { always, to = "b" } } }
    local bob, world = solo { { "a", own }, { "b" }, { "c" }, when = { { always, to = "c" } } }
    world:step()
    assert.in_state(bob, "b")
  end)

  it("follows rules with no sense at once, before the next event", function()
    local function fire(self) self:fire("next") end
    local bob = solo {
      { "a", { on = { go = "choice" } } },
      { "choice", { enter = fire, when = { { to = "a", guard = never }, { to = "b" } } } },
      { "b", { on = { next = "c" } } },
      { "c" },
    }
    bob:fire("go")
    assert.in_state(bob, "c")
  end)

  it("checks a rule with no sense every tick too", function()
    local rule = { to = "done", guard = function(self) return self.world:ticks() == 4 end }
    assert.equal(4, done_at(solo { { "a", { when = { rule } } }, { "done" } }))
  end)
end)

describe("the sense", function()
  it("near finds the nearest with the tag, up to and including its range", function()
    local bob, world = waiting_for(sense.near("food", 5))
    world:spawn { x = 1 }
    world:spawn { x = 5.001, tags = { "food" } }
    bob:add_tag("food")
    world:step(5)
    assert.in_state(bob, "waiting")
    local food = world:spawn { x = 3, y = 4, tags = { "food" } }
    world:step()
    assert.equal(food, bob.found)
  end)

  it("near asks its filter, which gets the other and then the asker", function()
    local bob, world =
      waiting_for(sense.near(nil, nil, function(other, self) return other.size < self.size end))
    bob.size = 2
    world:spawn { x = 1, data = { size = 3 } }
    local far = world:spawn { x = 900, data = { size = 3 } }
    world:step(5)
    far.size = 1
    world:step()
    assert.equal(far, bob.found)
  end)

  it("sees takes its field of view as the full angle", function()
    local bob, world = waiting_for(sense.sees("spy", 10, math.pi / 2))
    world:spawn { x = 1, y = 1.1, tags = { "spy" } }
    world:step()
    assert.in_state(bob, "waiting")
    local seen = world:spawn { x = 5, y = -4.9, tags = { "spy" } }
    world:step()
    assert.equal(seen, bob.found)
  end)

  it("touching adds the two radii", function()
    local bob, world = waiting_for(sense.touching("rock"))
    world:spawn { x = 1.1, tags = { "rock" } }
    local boulder = world:spawn { x = 4, radius = 3.25, tags = { "rock" } }
    world:step(5)
    assert.in_state(bob, "waiting")
    boulder:set { radius = 3.5 }
    world:step()
    assert.equal(boulder, bob.found)
  end)

  it("arrived holds on the tick after the order's end", function()
    local bob = waiting_for(sense.arrived(), { tick = 0.25 })
    bob:seek(2, 0)
    assert.equal(9, done_at(bob))
    assert.is_nil(done_at((waiting_for(sense.arrived()))))
  end)

  it("blocked holds after half a second without progress", function()
    local bob = waiting_for(sense.blocked(), { bounds = { -5, -5, 0, 5 } })
    bob:seek(10, 0)
    assert.near(31, done_at(bob), 1)
  end)

  it("after rounds up to whole ticks, forgiving a millionth", function()
    for seconds, tick in pairs { [0] = 1, [0.1] = 6, [0.1 + 0.2] = 18, [0.101] = 7, [2] = 120 } do
      assert.equal(tick, done_at((waiting_for(sense.after(seconds)))))
    end
    assert.is_nil(done_at((waiting_for(sense.after(math.huge)))))
  end)

  it("after draws its time anew on each entry", function()
    local bob, world = solo { { "a", { when = { { sense.after(1, 2), to = "a" } } } } }
    world:run(60)
    local last, least, most = 0, math.huge, 0
    for _, entry in ipairs(bob:history()) do
      least, most = math.min(least, entry.tick - last), math.max(most, entry.tick - last)
      last = entry.tick
    end
    assert.is_true(least >= 60 and least < 75)
    assert.is_true(most <= 120 and most > 105)
  end)

  it("calls a function that stands for a number once, after `enter`", function()
    local patience = spy.new(function(self) return self.patience end)
    local bob = solo {
      {
        "a",
        {
          enter = function(self) self.patience = 0.5 end,
          when = { { sense.after(patience), to = "done" } },
        },
      },
      { "done" },
    }
    assert.equal(30, done_at(bob))
    assert.spy(patience).was.called(1)
  end)

  it("held starts over after a break", function()
    local function mostly(self) return self.world:ticks() ~= 20 and "found" end
    local bob = waiting_for(sense.held(mostly, 0.5))
    assert.equal(50, done_at(bob))
    assert.equal("found", bob.found)
  end)

  it("no, any and all combine others", function()
    local function finds(value)
      return function() return value end
    end
    local any = waiting_for(sense.any(never, finds "second", finds "third"))
    local all = waiting_for(sense.all(finds "first", sense.after(1), sense.no(never)))
    assert.same({ 1, "second" }, { done_at(any), any.found })
    assert.same({ 60, "first" }, { done_at(all), all.found })
    assert.is_nil(done_at((waiting_for(sense.no(always)))))
  end)

  it("keeps its time for each agent and state that shares it", function()
    local second = sense.after(1)
    local bob, world, machine = solo {
      { "a", { when = { { second, to = "b" } } } },
      { "b", { when = { { second, to = "done" } } } },
      { "done" },
    }
    world:step(25)
    local late = world:spawn { brain = machine }
    assert.same({ 120, 145 }, { done_at(bob), done_at(late) })
  end)
end)
