local diary = require "spec.support.diary"
local refuses = require "spec.support.refuses"
local solo = require "spec.support.solo"
local wits = require "wits"
require "wits.assert"

describe("editing a live machine", function()
  local log, bob, world, machine

  before_each(function()
    log = diary()
    bob, world, machine = solo {
      { "a", log:state("a", { on = { go = "b" } }) },
      { "b", log:state("b", { on = { go = "c", back = "a" } }) },
      { "c", log:state("c", { when = { { wits.sense.after(1), to = "a" } } }) },
    }
    log:take()
  end)

  it("adds a state and an edge to it", function()
    machine:state("d", log:state "d")
    machine:add_transition("a", "leap", { to = "d", action = log:noting "leap" })
    assert.equal("", log:take())
    bob:fire("leap")
    assert.equal("-a, leap, +d", log:take())
  end)

  it("removes an edge", function()
    machine:remove_transition("a", "go")
    bob:fire("go")
    assert.in_state(bob, "a")
  end)

  it("removes a state with the edges that lead to it", function()
    machine:remove_state("b")
    machine:state("b")
    machine:add_transition("a", "go", "c")
    bob:fire("go")
    assert.in_state(bob, "c")
  end)

  it("sends the agents of a removed state to the initial one, through its exit", function()
    bob:switch("c")
    log:take()
    machine:remove_state("c")
    assert.equal("-c, +a", log:take())
    machine:remove_state("a")
    assert.equal("-a, +b", log:take())
  end)

  it("leaves timers, history and the hash alone", function()
    bob:switch("c")
    world:step(40)
    local hash, history = world:hash(), bob:history()
    machine:state("d")
    machine:remove_state("b")
    assert.same({ hash, history }, { world:hash(), bob:history() })
    world:step(19)
    assert.in_state(bob, "c")
    world:step()
    assert.in_state(bob, "a")
  end)

  it("reaches every world that uses it, and later spawns", function()
    local elsewhere = wits.world():spawn { brain = machine }
    machine:remove_state("a")
    assert.in_state(elsewhere, "b")
    assert.in_state(world:spawn { brain = machine }, "b")
  end)

  it("works from the machine's own callbacks", function()
    local function rebuild(self)
      machine:state("new", log:state "new")
      machine:add_transition("builder", "built", "new")
      self:fire("built")
    end
    local function resign() machine:remove_state("quitter") end
    machine:state("builder", { enter = rebuild })
    machine:state("quitter", log:state("quitter", { reason = resign, act = log:noting "act" }))
    bob:switch("builder")
    assert.equal("-a, +new", log:take())
    bob:switch("quitter")
    world:step()
    assert.equal("-new, +quitter, -quitter, +a", log:take())
  end)

  it("moves every agent, though their callbacks spawn others", function()
    machine:state("nest", { exit = function() world:spawn {} end })
    local agents = {}
    for position = 1, 20 do
      agents[position] = world:spawn { brain = machine, state = "nest" }
    end
    for position = 1, 10 do
      agents[position]:despawn()
    end
    for _, egg in ipairs(world:agents()) do
      if not egg:state() then egg:despawn() end
    end
    machine:remove_state("nest")
    for position = 11, 20 do
      assert.in_state(agents[position], "a")
    end
  end)

  it("is a fault when each edit causes another", function()
    refuses("chain of more than 1000", function()
      local function move_house(self)
        local old = self:state()
        machine:state(old == "here" and "there" or "here", { enter = move_house })
        machine:remove_state(old)
      end
      machine:state("here", { enter = move_house })
      machine:remove_state("c"):remove_state("b"):remove_state("a")
    end)
  end)

  it("refuses duplicates and missing names, and changes nothing", function()
    refuses("already has a state 'a'", function() machine:state("a") end)
    refuses("already handles 'go'", function() machine:add_transition("a", "go", "c") end)
    refuses("unknown state 'z'", function() machine:add_transition("z", "leap", "a") end)
    refuses("unknown state 'z'", function() machine:add_transition("a", "leap", "z") end)
    refuses("'z'", function() machine:state("d", { on = { go = "z" } }) end)
    refuses("unknown state 'd'", function() machine:remove_state("d") end)
    refuses("did you mean 'go'?", function() machine:remove_transition("a", "og") end)
    refuses("unknown event 'leap'", function() bob:fire("leap") end)
    bob:fire("go")
    assert.equal("-a, +b", log:take())
  end)

  it("refuses to remove the last state", function()
    machine:remove_state("b"):remove_state("c")
    refuses("has no states", function() machine:remove_state("a") end)
    assert.in_state(bob, "a")
  end)
end)
