local diary = require "spec.support.diary"
local refuses = require "spec.support.refuses"
local solo = require "spec.support.solo"
local wits = require "wits"
require "wits.assert"

describe("events", function()
  local log, world, listener

  -- Notes each "ping" as the agent's id and the payload.
  before_each(function()
    log, world = diary(), wits.world()
    local function note(self, payload) log:add(self.id .. (payload or "")) end
    listener = wits.machine("listener"):state("a", { on = { ping = { action = note } } })
  end)

  local function during_callback(fn)
    return world:spawn { brain = wits.machine("caller"):state("a", { enter = fn }) }
  end

  it("wait for the callback that fires them, and come in order across agents", function()
    local first, second = world:spawn { brain = listener }, world:spawn { brain = listener }
    during_callback(function()
      second:fire("ping", "a")
      first:fire("ping", "b")
      second:fire("ping", "c")
      log:add("returned")
    end)
    assert.equal("returned, 2a, 1b, 2c", log:take())
  end)

  it("wait for the whole transition, and queue behind those already waiting", function()
    local function fires(event)
      return function(self) self:fire(event) end
    end
    local bob = solo {
      { "a", log:state("a", { on = { go = "b" }, exit = fires "first" }) },
      { "b", log:state("b", { enter = fires "second" }) },
      on = {
        first = { action = log:noting("first", fires "third") },
        second = { action = log:noting "second" },
        third = { action = log:noting "third" },
      },
    }
    bob:fire("go")
    assert.equal("+a, -a, +b, first, second, third", log:take())
  end)

  it("carry first entries and final exits too", function()
    local machine = wits.machine("m"):state("a", log:state("a"))
    local old, hearer = world:spawn { brain = machine }, world:spawn { brain = listener }
    log:take()
    during_callback(function()
      old:despawn()
      hearer:fire("ping")
      assert.is_nil(world:spawn({ brain = machine }):state())
      world:spawn({ brain = listener }):fire("ping")
      log:add("returned")
    end)
    assert.equal("returned, -a, 2, +a, 5", log:take())
  end)

  it("are ignored, and traced, when no active state handles them", function()
    local bob, own = solo { { "a" }, { "b", { on = { go = "a" } } } }
    require("wits.world")
      .internals(own).tracer
      :set("trace", function(record) log:add(record.kind) end)
    bob:fire("go")
    assert.same({ "a", {}, "ignored" }, { bob:state(), bob:history(), log:take() })
  end)

  it("must be named in some `on`", function()
    local agent = world:spawn { brain = listener }
    refuses("unknown event 'pong'", function() agent:fire("pong") end)
    refuses("did you mean 'ping'?", function() agent:fire_after(1, "Ping") end)
    solo({ { "a", { on = { declared = {} } } } }):fire("declared")
  end)

  it("are dropped when their agent despawns first, though its place is taken", function()
    local agent = world:spawn { brain = listener }
    during_callback(function()
      agent:fire("ping")
      agent:despawn()
      agent:fire("ping")
    end)
    world:spawn { brain = listener }
    assert.equal("", log:take())
  end)

  describe("from fire_after", function()
    local agent
    before_each(function() agent = world:spawn { brain = listener } end)

    local DELAYS = { [0] = 1, [0.001] = 1, [0.1] = 6, [0.101] = 7, [0.1 + 0.2] = 18, [1] = 60 }
    for seconds, ticks in pairs(DELAYS) do
      it(("come after %d ticks for %g s"):format(ticks, seconds), function()
        agent:fire_after(seconds, "ping", "!")
        world:step(ticks - 1)
        assert.equal("", log:take())
        world:step()
        assert.equal("1!", log:take())
        world:run(2)
        assert.equal("", log:take())
      end)
    end

    it("come soonest first, then in the order they were set", function()
      local other = world:spawn { brain = listener }
      agent:fire_after(2, "ping", "c")
      other:fire_after(1, "ping", "a")
      agent:fire_after(1, "ping", "b")
      world:run(2)
      assert.equal("2a, 1b, 1c", log:take())
    end)

    it("outlive the state", function()
      local bob, own = solo { { "a" }, { "b", { on = { ring = "c" } } }, { "c" } }
      bob:fire_after(1, "ring")
      bob:switch("b")
      own:run(1)
      assert.in_state(bob, "c")
    end)

    it("can be cancelled, and a spent handle cancels no other", function()
      local timer = agent:fire_after(1, "ping", "old")
      assert.is_true(timer:cancel())
      agent:fire_after(1, "ping", "new")
      assert.is_false(timer:cancel())
      world:run(1)
      assert.equal("1new", log:take())
    end)

    it("survive the collection of their handle and payload", function()
      agent:fire_after(1, "ping", ("x"):rep(50))
      collectgarbage()
      world:run(1)
      assert.equal("1" .. ("x"):rep(50), log:take())
    end)

    it("end with their agent", function()
      local timer = agent:fire_after(1, "ping")
      agent:despawn()
      world:spawn { brain = listener }
      assert.is_false(timer:cancel())
      world:run(1)
      assert.equal("", log:take())
    end)
  end)

  describe("from broadcast", function()
    local agents
    before_each(
      function()
        agents = {
          world:spawn { brain = listener },
          world:spawn { brain = listener, tags = { "red" } },
          world:spawn { brain = wits.machine("deaf"):state("a"), tags = { "red" } },
          world:spawn { tags = { "red" } },
          world:spawn { brain = listener },
        }
      end
    )

    it("reach everyone who knows them, by id", function()
      world:broadcast("ping", "!")
      world:broadcast("nobody knows this")
      assert.equal("1!, 2!, 5!", log:take())
    end)

    it("reach a tag by id, however it was handed out", function()
      agents[1]:add_tag("red")
      world:broadcast("ping", nil, "red")
      world:broadcast("ping", nil, "blue")
      assert.equal("1, 2", log:take())
    end)

    it("reach a list in its order, leaving out the despawned", function()
      agents[2]:despawn()
      world:broadcast("ping", nil, { agents[5], agents[4], agents[2], agents[1] })
      world:broadcast("ping", nil, {})
      assert.equal("5, 1", log:take())
    end)
  end)

  describe("in a chain", function()
    local function countdown(self, left)
      if left and left > 1 then self:fire("go", left - 1) end
    end
    local function flip_flop(options)
      return solo({
        { "a", { on = { go = "b" }, enter = countdown } },
        { "b", { on = { go = "a" }, enter = countdown } },
      }, options)
    end

    it("may make 1,000 transitions, again and again", function()
      local count = 0
      local bob = flip_flop { on_transition = function() count = count + 1 end }
      bob:fire("go", 1000)
      bob:fire("go", 1000)
      assert.equal(2000, count)
    end)

    it("are a fault at 1,001, which prints the cycle", function()
      local bob = flip_flop()
      assert.error_matches(function() bob:fire("go", 1001) end, "1000 transitions.*a %-> b %-> a")
    end)

    it("do not add up when they are side by side", function()
      for _ = 1, 3000 do
        world:spawn { brain = listener }
      end
      during_callback(function() world:broadcast("ping") end)
      assert.equal(3000, #log)
    end)

    it("are a fault between two agents", function()
      local function answer(self, other) other:fire("ball", self) end
      local bob, own, machine = solo { { "a", { on = { ball = { action = answer } } } } }
      local eve = own:spawn { brain = machine }
      assert.error_matches(function() bob:fire("ball", eve) end, "cycle of more than 1000")
    end)

    for _, verdict in ipairs { true, false } do
      it(("are a fault when fired by a guard that says %s"):format(verdict), function()
        local function guard(self)
          self:fire("go")
          return verdict
        end
        local bob = solo { { "a", { on = { go = { to = "a", guard = guard } } } } }
        assert.error_matches(function() bob:fire("go") end, "cycle of more than 1000.*'go'")
      end)
    end

    it("are a fault when a coroutine answers its own", function()
      local function echo(self)
        while self:await("go") do
          self:fire("go")
        end
      end
      local bob = solo { { "a", { on = { go = {} }, run = echo } }, { "b" } }
      assert.error_matches(function() bob:fire("go") end, "cycle of more than 1000")
      bob = solo { { "a", { run = echo } }, { "b", { on = { go = {} } } } }
      assert.error_matches(function() bob:fire("go") end, "cycle of more than 1000")
    end)

    it("are a fault among rules with no sense", function()
      local states = { { "a", { when = { { to = "b" } } } }, { "b", { when = { { to = "a" } } } } }
      assert.error_matches(function() solo(states) end, "1000 transitions.*b %-> a")
    end)

    it("are a fault when each agent spawns the next", function()
      refuses("chain of more than 1000 spawns", function()
        local breeder = wits.machine("breeder")
        breeder:state("a", { enter = function() world:spawn { brain = breeder } end })
        world:spawn { brain = breeder }
      end)
    end)

    it("end when on_fault replaces each broken agent with another", function()
      local broken = wits.machine("broken"):state("a", { enter = function() error("no") end })
      world = wits.world { on_fault = function() world:spawn { brain = broken } end }
      assert.error_matches(function() world:spawn { brain = broken } end, "more than 1000 spawns")
    end)
  end)
end)
