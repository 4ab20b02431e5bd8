local refuses = require "spec.support.refuses"
local wits = require "wits"

local sense, tree = wits.sense, wits.tree

describe("machines, senses and tree nodes", function()
  it("show nothing of the library's own", function()
    local machine = wits.machine("m", { think = 1, initial = "a" }):state("a")
    assert.same({ "name", "m" }, { next(machine) })
    assert.is_nil(next(machine, "name"))
    assert.is_nil(machine.states)
    assert.is_nil(next(sense.held(sense.near("player", 5), 1)))
    assert.is_nil(next(tree.loop(tree.wait(1))))
  end)

  it("work the same whatever an author writes on them", function()
    local soon, machine = sense.after(0.1), wits.machine("m")
    soon.kind, machine.states, machine.edges = "blocked", "mine", 7
    machine:state("a", { when = { { soon, to = "b" } } }):state("b")
    local agent = wits.world():spawn { brain = machine }
    agent.world:run(0.2)
    assert.equal("b", agent:state())
  end)

  it("do not pass for empty tables", function()
    local machine, soon = wits.machine("m"), sense.after(1)
    refuses("must be a table, not a tree node", function() machine:state("a", tree.wait(1)) end)
    refuses("when must be a table, not a sense", function() machine:state("a", { when = soon }) end)
    refuses("not a sense", function() machine:state("a", { on = { go = soon } }) end)
    refuses("not a sense", function() machine:state("a", { on = { go = { to = soon } } }) end)
    refuses("not wits.back", function() machine:state("a", { initial = wits.back }) end)
    refuses("must be a list, not a sense", function() tree.sequence(soon) end)
  end)
end)

describe("sense.no", function()
  it("refuses a second sense, which it would lose", function()
    refuses("no takes one sense", function() sense.no(sense.arrived(), sense.blocked()) end)
  end)
end)
