-- Edits of a machine that worlds, tools and faults all have a stake in.
local solo = require "spec.support.solo"
local wits = require "wits"
local worlds = require "wits.world"
require "wits.assert"

describe("an edit", function()
  it("reaches every world, though an agent in the first faults on it", function()
    local bob, _, machine =
      solo { { "a" }, { "b", { enter = function(self) assert(not self.name, "oops") end } } }
    local other = wits.world():spawn { brain = machine }
    assert.error_matches(function() machine:remove_state("a") end, "oops")
    assert.in_state(bob, "b")
    assert.in_state(other, "b")
  end)

  it("changes nothing in any world while one of them is being drawn", function()
    local _, _, machine = solo { { "a" } }
    local drawn = wits.world()
    drawn:spawn { brain = machine }
    local _, message = worlds.inner(drawn).core.observe(machine.state, machine, "b")
    assert.matches("draw and report cannot change the world", message)
    machine:state("b")
    drawn:agents()[1]:switch("b")
  end)

  it("does not count against the time limit of a script that is not running", function()
    local rules = {}
    for position = 1, 20000 do
      rules[position] = { wits.sense.after(position), to = "a" }
    end
    local bob, _, machine = solo({ { "a", { when = rules } } }, { limits = { seconds = 0.02 } })
    machine:state("b")
    bob:switch("b")
    assert.in_state(bob, "b")
  end)

  it("moves all the agents of its machine, among those of others", function()
    local world, one, two = wits.world(), wits.machine("one"), wits.machine("two")
    for id = 1, 9 do
      local machine = id % 3 == 0 and one or two
      if not machine.by_name.a then machine:state("a"):state("b") end
      world:spawn { brain = machine }
    end
    world:agents()[3]:despawn()
    one:remove_state("a")
    for _, agent in ipairs(world:agents()) do
      assert.in_state(agent, agent.id % 3 == 0 and "b" or "a")
    end
  end)

  it("in the middle of a transition is not traced as another edge", function()
    local bob, world, machine
    local function enter() machine:remove_transition("a", "go") end
    bob, world, machine =
      solo { { "a", { on = { go = "b", stay = "a" } } }, { "b", { enter = enter } } }
    local events = {}
    worlds.inner(world).tracer:set(
      "spec",
      function(record, edge) table.insert(events, edge and edge.event or record.event) end
    )
    bob:fire("go")
    assert.same({ "go" }, events)
  end)

  it("leaves on_fault a line to give when it removes the state that faults", function()
    local bob, world, machine, message
    local function wait_and_leave()
      coroutine.yield()
      machine:remove_state("a")
      return "unheard of"
    end
    local options = { on_fault = function(fault) message = fault.message end }
    bob, world, machine = solo({ { "a", { run = wait_and_leave } }, { "b" } }, options)
    world:step()
    assert.matches("^[^:]+:%d+: unknown event 'unheard of'", message)
    assert.in_state(bob, "b")
  end)
end)
