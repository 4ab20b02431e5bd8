-- Nested and parallel states, and history.
local chart = require "spec.support.chart"
local wits = require "wits"

local fire, leaves, says = chart.fire, chart.leaves, chart.says

describe("nested states", function()
  local bob
  before_each(
    function()
      bob = chart.spawn {
        { "home", on = { go = { to = "mine", action = says "!" }, nap = "bed", up = "work" } },
        { "table", parent = "home", on = { up = "bed", again = "table", out = "home" } },
        { "bed", parent = "home" },
        { "work", initial = "mine" },
        { "field", parent = "work" },
        { "mine", parent = "work" },
      }
    end
  )

  it("start in the first child, outer first", function()
    assert.equal("+home +table", bob.start)
    assert.equal("table", bob:state())
    assert.is_true(bob:in_state("home"))
    assert.is_false(bob:in_state("bed"))
  end)

  it(
    "exit inner first, then act, then enter outer first",
    function() assert.equal("-table -home ! +work +mine", fire(bob, "go")) end
  )

  it("ask the inner state first, and the outer for what that leaves", function()
    assert.equal("-table +bed", fire(bob, "up"))
    assert.equal("-bed -home +work +mine", fire(bob, "up"))
  end)

  it("re-enter the source of an edge, and its target", function()
    assert.equal("-table +table", fire(bob, "again"))
    assert.equal("-table -home +home +table", fire(bob, "out"))
    assert.equal("-table -home +home +bed", fire(bob, "nap"))
  end)

  it("all get the payload", function()
    bob:fire("go", "pick")
    assert.equal("-table -home ! +work(pick) +mine(pick)", chart.log(bob))
  end)

  it("are switched to without leaving a common parent", function()
    bob:switch("bed")
    assert.equal("-table +bed", chart.log(bob))
  end)

  it("exit on despawn", function()
    bob:despawn()
    assert.equal("-table -home", chart.log(bob))
  end)

  it("appear in history() by their leaves", function()
    bob.world:step(3)
    bob:fire("go")
    assert.same({ { tick = 3, from = "table", to = "mine", event = "go" } }, bob:history())
  end)

  it("are told the first leaves left and entered", function()
    local told = {}
    chart
      .spawn({
        { "a", on = { go = "b" }, exit = function(_, ...) told.exit = { ... } end },
        { "a1", parent = "a" },
        { "b", enter = function(_, ...) told.enter = { ... } end },
        { "b1", parent = "b" },
      })
      :fire("go", 7)
    assert.same({ exit = { "b1", "go" }, enter = { 7, "a1", "go" } }, told)
  end)

  it("reason inner first, and act and stay outer first", function()
    local function busy(name, parent)
      local state = { name, parent = parent }
      for _, key in ipairs { "reason", "act", "stay" } do
        state[key] = says(key .. ":" .. name)
      end
      return state
    end
    local agent = chart.spawn { busy("out"), busy("in", "out") }
    assert.equal("reason:in reason:out act:out act:in stay:out stay:in", chart.step(agent))
  end)

  it("run nothing more once they have been left", function()
    local agent = chart.spawn {
      { "a", on = { go = "b" }, reason = says "late", act = says "late", stay = says "late" },
      { "a1", parent = "a", reason = function() return "go" end },
      { "b", act = says "act" },
    }
    assert.equal("-a1 -a +b act", chart.step(agent))
  end)
end)

describe("parallel regions", function()
  local function spawn(extra)
    local states = {
      { "both", parallel = true, on = { quit = "off", step = "off" } },
      { "legs", parent = "both" },
      { "stand", parent = "legs" },
      { "walk", parent = "legs" },
      { "arms", parent = "both" },
      { "idle", parent = "arms" },
      { "wave", parent = "arms" },
      { "off", on = { party = { to = { "walk", "wave" } }, hail = "wave" } },
    }
    for _, state in ipairs(states) do
      for key, value in pairs(extra[state[1]] or {}) do
        state[key] = value
      end
    end
    return chart.spawn(states)
  end

  it("enter in the order of definition, and exit in reverse", function()
    local bob = spawn {}
    assert.equal("+both +legs +stand +arms +idle", bob.start)
    assert.equal("stand", bob:state())
    assert.same({ "stand", "idle" }, bob:states())
    assert.equal("-idle -arms -stand -legs -both +off", fire(bob, "quit"))
  end)

  it("take one event together: all exits, all actions, all entries", function()
    local bob = spawn {
      stand = { on = { go = { to = "walk", action = says "1" } } },
      idle = { on = { go = { to = "wave", action = says "2" } } },
    }
    assert.equal("-idle -stand 1 2 +walk +wave", fire(bob, "go"))
    assert.same({
      { tick = 0, from = "stand", to = "walk", event = "go" },
      { tick = 0, from = "idle", to = "wave", event = "go" },
    }, bob:history())
  end)

  it("settle a conflict for the inner edge, or else the earlier", function()
    assert.equal("-idle +wave", fire(spawn { idle = { on = { step = "wave" } } }, "step"))
    local bob = spawn { stand = { on = { go = "walk" } }, idle = { on = { go = "off" } } }
    assert.equal("-stand +walk", fire(bob, "go"))
  end)

  it("ask their common parent once", function()
    local bob = spawn { both = { on = { ping = { action = says "pong" } } } }
    assert.equal("pong", fire(bob, "ping"))
  end)

  it("enter several targets, and defaults for the rest", function()
    local bob = spawn {}
    fire(bob, "quit", "party")
    assert.equal("walk wave", leaves(bob))
    fire(bob, "quit", "hail")
    assert.equal("stand wave", leaves(bob))
  end)

  it("do not miss an event that an earlier region fires as it enters", function()
    local bob = spawn {
      stand = { enter = function(self) self:fire("hello") end },
      idle = { on = { hello = "wave" } },
    }
    assert.equal("+both +legs +stand +arms +idle -idle +wave", bob.start)
  end)

  it("each take at most one rule a tick", function()
    local now = wits.sense.after(0)
    local bob = spawn {
      stand = { when = { { now, to = "walk" } } },
      walk = { when = { { now, to = "stand" } } },
      idle = { when = { { now, to = "wave" } } },
    }
    assert.equal("-idle -stand +walk +wave", chart.step(bob))
    assert.equal("-walk +stand", chart.step(bob))
  end)

  it("keep their own clocks, and an earlier timer does not wait for a later one", function()
    local bob = spawn {
      stand = { when = { { wits.sense.after(5), to = "walk" } } },
      idle = {
        when = { { wits.sense.after(9), to = "off" }, { wits.sense.after(1), to = "wave" } },
      },
    }
    bob.world:run(6)
    assert.same({ 10, 50 }, { bob:history()[1].tick, bob:history()[2].tick })
  end)

  it("are left alone by a switch in another", function()
    local bob = spawn {}
    bob:switch("wave")
    assert.equal("-idle +wave", chart.log(bob))
  end)
end)

describe("history", function()
  local function spawn(kind, default)
    return chart.spawn {
      { "away", on = { resume = "last", anew = "job" } },
      { "job", on = { leave = "away" } },
      { "last", parent = "job", history = kind, initial = default },
      { "fetch", parent = "job", on = { next = "build" } },
      { "build", parent = "job" },
      { "saw", parent = "build", on = { next = "nail" } },
      { "nail", parent = "build" },
    }
  end

  local function work_and_leave(bob)
    bob:fire("anew")
    bob:fire("next", "hut")
    bob:fire("next", "plank")
    fire(bob, "leave")
    return bob
  end

  it("starts at its `initial`, or else where its parent would", function()
    assert.equal("-away +job +build +nail", fire(spawn("deep", "nail"), "resume"))
    assert.equal("-away +job +fetch", fire(spawn("deep"), "resume"))
  end)

  it(
    "restores a child and its payload, when shallow",
    function()
      assert.equal(
        "-away +job +build(hut) +saw(hut)",
        fire(work_and_leave(spawn "shallow"), "resume")
      )
    end
  )

  it("restores every level and its payload, when deep; the parent gets the new one", function()
    local bob = work_and_leave(spawn "deep")
    bob:fire("resume", "now")
    assert.equal("-away +job(now) +build(hut) +nail(plank)", chart.log(bob))
    assert.is_false(bob:in_state("last"))
    assert.equal("nail", bob:history()[5].to)
  end)

  it("is ignored by an edge to the parent, and remembers the latest visit", function()
    local bob = work_and_leave(spawn "deep")
    assert.equal("-away +job +fetch", fire(bob, "anew"))
    fire(bob, "leave")
    assert.equal("-away +job +fetch", fire(bob, "resume"))
  end)

  it("is each agent's own", function()
    local bob, world, machine = spawn "deep"
    work_and_leave(bob)
    local ann = world:spawn { brain = machine, data = { notes = {} } }
    ann:fire("resume")
    assert.equal("fetch", ann:state())
  end)
end)
