-- A state's `run`, with wait and await.
local chart = require "spec.support.chart"
local wits = require "wits"

local fire, note, step = chart.fire, chart.note, chart.step

local function running(run, think)
  return chart.spawn {
    think = think,
    faults = true,
    { "a", run = run, on = { go = "b", again = "a" } },
    { "b" },
  }
end

local function awaiting(what, timeout)
  return running(function(self)
    self.result = self:await(what, timeout)
    note(self, tostring(self.result))
  end)
end

describe("run", function()
  it("starts after `enter` with the payload, and is closed before `exit`", function()
    local bob = running(function(self, payload)
      note(self, "run:" .. tostring(payload))
      local _ <close> = chart.on_close(self, "closed")
      self:wait(1)
      note(self, "late")
    end)
    assert.equal("+a run:nil", bob.start)
    bob:fire("again", "x")
    assert.equal("closed -a +a(x) run:x", chart.log(bob))
    assert.equal("closed -a +b", fire(bob, "go"))
    assert.equal("", step(bob, 20))
  end)

  it("is closed on despawn, even by its own hand", function()
    local bob = running(function(self)
      local _ <close> = chart.on_close(self, "closed")
      self:wait(0.1)
      self:despawn()
    end)
    assert.equal("closed -a", step(bob))
    bob = running(function(self)
      local _ <close> = chart.on_close(self, "closed")
      self:await("never")
    end)
    bob:despawn()
    assert.equal("closed -a", chart.log(bob))
  end)

  it("fires the event that it returns, with its payload", function()
    local bob = running(function(self)
      self:wait(1)
      return "go", "loot"
    end)
    assert.equal("", step(bob, 9))
    assert.equal("-a +b(loot)", step(bob))
  end)

  it("that returns nothing leaves the agent where it is", function()
    local bob = running(chart.says "once")
    assert.equal("", step(bob, 5))
    assert.equal("a", bob:state())
  end)

  it("goes on to its next wait after firing its way out, and no further", function()
    local bob = running(function(self)
      self:wait(0.1)
      self:fire("go")
      note(self, "still")
      self:wait(0.1)
      note(self, "late")
    end)
    assert.equal("still -a +b", step(bob, 5))
  end)

  it("of a parent outlasts its children", function()
    local bob = chart.spawn {
      { "out", run = function(self) note(self, tostring(self:await("bell"))) end },
      { "a", parent = "out", on = { go = "b" } },
      { "b", parent = "out" },
    }
    assert.equal("-a +b true", fire(bob, "go", "bell"))
  end)

  it("comes after the tree and before `stay`", function()
    local bob = chart.spawn {
      {
        "a",
        stay = chart.says "stay",
        tree = wits.tree.action(chart.says "tree"),
        run = function(self) note(self, "run", self:wait(0)) end,
      },
    }
    assert.equal("tree run stay", step(bob))
  end)
end)

describe("wait", function()
  it("rounds up to whole ticks, at least one, whatever `think` is", function()
    local bob = running(function(self)
      for _, seconds in ipairs { 0, 0.11, 0.3 } do
        self:wait(seconds)
        note(self, self.world:ticks())
      end
    end, 5)
    assert.equal("1 3 6", step(bob, 10))
  end)

  it("works inside helpers and pcall", function()
    local bob = running(function(self) note(self, tostring(pcall(self.wait, self, 0.1))) end)
    assert.equal("true", step(bob))
  end)

  it("and await cost no Lua call", function()
    local function calls_during_a_second(agents)
      local world = wits.world {}
      local machine = wits.machine("m")
      machine:state("a", { parallel = true, run = function(self) self:wait(9) end })
      machine:state("b", { parent = "a", run = function(self) self:await("bell", 9) end })
      machine:state("c", {
        parent = "a",
        tree = wits.tree.action(function(self) self:await(wits.sense.near("cat", 1)) end),
      })
      for _ = 1, agents do
        world:spawn { brain = machine }
      end
      world:step()
      local calls, hook = 0, table.pack(debug.gethook())
      debug.sethook(function() calls = calls + 1 end, "c")
      world:run(1)
      debug.sethook(table.unpack(hook, 1, hook.n))
      return calls
    end
    assert.equal(calls_during_a_second(0), calls_during_a_second(20))
  end)
end)

describe("await", function()
  it("gives an event's payload at once, or true", function()
    local bob = awaiting("bell")
    bob:fire("bell", "noon")
    assert.equal("noon", chart.log(bob))
    assert.equal("true", fire(awaiting("bell"), "bell"))
  end)

  it("gives a sense's finding, or true", function()
    local bob, world = awaiting(wits.sense.near("cat", 2))
    local cat = world:spawn { tags = { "cat" }, x = 2.95 }
    cat:move(-1, 0)
    assert.equal("", step(bob, 10))
    step(bob)
    assert.equal(cat.id, bob.result.id)
    assert.equal("true", step(awaiting(function() return true end), 1))
  end)

  it("gives nil on timeout, but prefers a sense that holds in that tick", function()
    local bob = awaiting("bell", 1)
    assert.equal("", step(bob, 9))
    assert.equal("nil", step(bob))
    assert.equal("true", step(awaiting(wits.sense.after(1), 1), 10))
  end)

  it("leaves no timeout behind for a later wait", function()
    local bob = running(function(self)
      self:await("bell", 1)
      note(self, tostring(self:await("bell")))
    end)
    fire(bob, "bell")
    assert.equal("", step(bob, 30))
  end)

  it("times a `held` from when it begins", function()
    local bob = running(function(self)
      self:wait(1)
      note(self, self:await(wits.sense.held(chart.flag "name", 0.5)))
    end)
    assert.equal("", step(bob, 14))
    assert.equal("bob", step(bob))
  end)

  it("makes an event known only meanwhile, to fire and to broadcasts", function()
    local bob, world = awaiting("bell")
    local trace = chart.trace(world)
    world:broadcast("bell", "all")
    world:broadcast("bell", "again")
    assert.equal("all", chart.log(bob))
    assert.equal("handled:bell", trace())
    assert.error_matches(function() bob:fire("bell") end, "bell")
  end)

  it(
    "hears an event before the edges do",
    function() assert.equal("true -a +b", fire(awaiting("go"), "go")) end
  )

  it("hears, in every region, an event that was fired on entry", function()
    local function listen(self) note(self, self:await("hello")) end
    local bob = chart.spawn {
      on = { hello = {} },
      { "both", parallel = true, enter = function(self) self:fire("hello", "hi") end },
      { "a", parent = "both", run = listen },
      { "b", parent = "both", run = listen },
    }
    assert.equal("+both +a +b hi hi", bob.start)
  end)

  it("is not kept waiting by a later timer", function()
    local bob = awaiting("bell")
    bob:fire_after(5, "go")
    bob:fire_after(1, "bell")
    assert.equal("true", step(bob, 10))
  end)
end)

describe("a fault in a coroutine", function()
  for name, case in pairs {
    ["an error"] = { function() error("oops") end, "oops" },
    ["an unknown event"] = { function() return "og" end, "'og'" },
    ["a result that is no event"] = { function() return true end, "must return an event's name" },
    ["a negative wait"] = { function(self) self:wait(-1) end, "seconds" },
    ["awaiting a number"] = { function(self) self:await(3) end, "a sense or an event's name" },
  } do
    it("names the file and state: " .. name, function()
      local _, world = running(case[1])
      assert.matches("run_spec.lua:%d+: .*" .. case[2] .. ".*state 'a'", world.data.faults[1])
    end)
  end
end)

describe("a reload", function()
  local ROUTINE = [[
    local PAUSE, visits = 1, 0
    state("a", {
      stay = function() return 1 end,
      run = function(self)
        local _ <close> = on_close(self, "closed")
        self:wait(PAUSE)
        assert(not self.clumsy, "oops")
        note(self, self:await("bell"))
        note(self, self:await(sense.near("cat", 1)).name)
        if self.counts then visits = visits + 1 end
        self:wait(99)
      end,
    })
  ]]

  it("leaves an unchanged coroutine in its wait, or either kind of await", function()
    local bob, reload = chart.load(ROUTINE)
    step(bob, 6)
    assert.equal("", reload("return 1", "return 2") .. step(bob, 4) .. reload())
    bob:fire("bell", "ding")
    assert.equal("ding", reload())
    bob.world:spawn { name = "tom", tags = { "cat" } }
    assert.equal("tom", step(bob))
    assert.equal("", reload())
  end)

  it("restarts one whose code or constants changed", function()
    local _, reload = chart.load(ROUTINE)
    assert.equal("closed -a +a", reload("99", "98"))
    assert.equal("closed -a +a", reload("= 1, 0", "= 2, 0"))
  end)

  it("restarts one that names a variable which has changed since loading", function()
    local bob, reload = chart.load(ROUTINE)
    bob.counts = bob.world:spawn { name = "tom", tags = { "cat" } }
    step(bob, 10)
    bob:fire("bell", "ding")
    step(bob)
    assert.equal("closed -a +a", reload())
  end)

  it("closes a suspended one, and starts the new one on the way back", function()
    local bob, reload = chart.load(ROUTINE)
    fire(bob, "stun")
    assert.equal("closed -a", reload("99", "98"))
    assert.equal("", step(bob, 20))
    assert.equal("-stunned +a", fire(bob, "wake"))
  end)

  it("restarts one that failed", function()
    local bob, reload, faults = chart.load(ROUTINE)
    bob.clumsy = true
    assert.equal("closed", step(bob, 10))
    assert.matches("^main.lua:11: oops", faults[1])
    assert.equal("-a +a", reload())
  end)
end)
