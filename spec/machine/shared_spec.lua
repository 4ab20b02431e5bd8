-- Machines and the worlds that use them.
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
    local _, message = worlds.internals(drawn).core.observe(machine.state, machine, "b")
    assert.matches("draw, report and properties cannot change the world", message)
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
    one:state("a"):state("b")
    two:state("a"):state("b")
    for id = 1, 9 do
      world:spawn { brain = id % 3 == 0 and one or two }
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
    worlds.internals(world).tracer:set(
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

describe("a world with a machine for each agent", function()
  local function own(name) return wits.machine("m"):state(name):state("z") end

  it("lets go of those that nobody has", function()
    local world, made = wits.world(), setmetatable({}, { __mode = "k" })
    for number = 1, 2000 do
      local machine = own("s" .. number)
      made[machine] = true
      local agent = world:spawn { brain = machine }
      assert.in_state(agent, "s" .. number)
      agent:despawn()
    end
    collectgarbage()
    local kept = 0
    for _ in pairs(made) do
      kept = kept + 1
    end
    assert.is_true(kept <= 256)
    assert.is_true(#worlds.internals(world).machines.list <= 256)
  end)

  it("keeps those in use, and takes back the others, through reloads and edits", function()
    local world, machines, keepers = wits.world(), {}, {}
    for number = 1, 900 do
      machines[number] = own("s" .. number)
      local agent = world:spawn { brain = machines[number] }
      if number % 3 == 0 then
        keepers[number] = agent
      else
        agent:despawn()
      end
      if number % 100 == 0 then worlds.internals(world).machines:reload({}, rawequal) end
    end
    for number, machine in ipairs(machines) do
      keepers[number] = keepers[number] or world:spawn { brain = machine }
    end
    for number, machine in ipairs(machines) do
      assert.in_state(keepers[number], "s" .. number)
      machine:remove_state("s" .. number)
      assert.in_state(keepers[number], "z")
    end
  end)

  it("keeps one whose agents are in the middle of an edit", function()
    local world = wits.world()
    local function exit()
      for number = 1, 600 do
        world:spawn { brain = own("s" .. number) }
      end
    end
    local machine = wits.machine("m"):state("a", { exit = exit }):state("b")
    local bob = world:spawn { brain = machine }
    machine:remove_state("a")
    assert.in_state(bob, "b")
  end)
end)
