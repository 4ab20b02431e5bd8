local diary = require "spec.support.diary"
local refuses = require "spec.support.refuses"
local solo = require "spec.support.solo"
local wits = require "wits"
require "wits.assert"

local LINE = debug.getinfo(1, "l").currentline + 1
local function fail() error("boom") end

describe("a fault", function()
  local log, faults, options

  before_each(function()
    log, faults = diary(), {}
    options = { on_fault = function(fault) faults[#faults + 1] = fault end }
  end)

  it("has the file, line, agent, state and tick", function()
    local bob, world = solo({ { "a" }, { "b", { stay = fail } } }, options)
    world:step(30)
    bob:switch("b")
    world:step(5)
    local where = "spec/machine/faults_spec.lua:" .. LINE
    assert.equal(1, #faults)
    assert.equal(where .. ": boom (agent 1 'bob', state 'b', tick 31)", faults[1].message)
    assert.same({ bob, "b", 31 }, { faults[1].agent, faults[1].state, faults[1].tick })
    assert.matches(where, faults[1].traceback, 1, true)
  end)

  for place, spec in pairs {
    enter = { enter = fail },
    stay = { stay = fail },
    reason = { reason = fail },
    act = { act = fail },
    run = { run = fail },
    exit = { exit = fail, when = { { to = "a" } } },
    ["a guard"] = { when = { { to = "a", guard = fail } } },
    ["an action"] = { when = { { action = fail } } },
    ["a sense"] = { when = { { fail, to = "a" } } },
    ["a filter"] = { when = { { wits.sense.near(nil, 5, fail), to = "a" } } },
    ["a number's function"] = { when = { { wits.sense.after(fail), to = "a" } } },
  } do
    it("in " .. place .. " is reported once, and stops that agent alone", function()
      local bob, world = solo({ { "a", spec } }, options)
      local walker = wits.machine("walker"):state("a", { stay = log:noting "walk" })
      local other = world:spawn { brain = walker }
      bob:move(1, 0)
      other:move(1, 0)
      world:step(3)
      assert.equal(1, #faults)
      assert.matches(LINE .. ": boom (agent 1 'bob', state 'a'", faults[1].message, 1, true)
      assert.same({ 0, 0 }, { bob:position() })
      assert.near(3 / 60, other:get("x"), 1e-6)
      assert.equal("walk, walk, walk", log:take())
    end)
  end

  it("lets its transition complete, and then holds the agent's events and timers", function()
    local bob, world = solo({
      { "a", log:state("a", { on = { go = "b" }, exit = fail }) },
      { "b", log:state("b", { on = { go = "a" } }) },
    }, options)
    bob:fire_after(1, "go")
    bob:fire("go")
    bob:fire("go")
    world:run(2)
    assert.equal("+a, -a, +b", log:take())
    bob:despawn()
    assert.equal("-b", log:take())
  end)

  it("is raised by the call that caused it, when there is no on_fault", function()
    local bob, world, machine = solo { { "a", { on = { go = "b" } } }, { "b", { enter = fail } } }
    assert.error_matches(function() bob:fire("go") end, "boom %(agent 1 'bob', state 'b', tick 0%)")
    assert.error_matches(function() world:spawn { brain = machine, state = "b" } end, "agent 2")
    world:step()
  end)

  it("is raised by `step` after that tick has finished for everyone", function()
    local _, world = solo { { "a", { stay = fail } } }
    local other = world:spawn {}
    other:move(1, 0)
    assert.error_matches(function() world:step(10) end, "boom")
    assert.equal(1, world:ticks())
    assert.near(1 / 60, other:get("x"), 1e-6)
    world:step(10)
    assert.equal(11, world:ticks())
  end)

  it("belongs to the agent whose callback failed, not to the one that fired at it", function()
    local bob, world = solo({ { "a", { on = { go = { action = fail } } } } }, options)
    local stay = log:noting("fired", function() bob:fire("go") end)
    world:spawn { brain = wits.machine("teaser"):state("a", { stay = stay }) }
    world:step(2)
    assert.same({ 1, bob, "fired, fired" }, { #faults, faults[1].agent, log:take() })
  end)

  it("can be answered by despawning the agent", function()
    local function remove(fault) fault.agent:despawn() end
    local bob, world = solo({ { "a", log:state("a", { stay = fail }) } }, { on_fault = remove })
    world:step()
    assert.is_false(bob:exists())
    assert.equal("+a, -a", log:take())
  end)

  it("in on_fault or on_transition reaches the caller", function()
    local _, world = solo({ { "a", { stay = error } } }, { on_fault = fail })
    assert.error_matches(function() world:step() end, "boom")
    local bob = solo({ { "a" } }, { on_transition = fail })
    assert.error_matches(function() bob:switch("a") end, "boom")
  end)

  it("gets a line even when the error is no string", function()
    for _, value in ipairs { {}, false, 7, print } do
      refuses("(agent 1 'bob'", function()
        solo { { "a", { enter = function() error(value) end } } }
      end)
    end
  end)

  it("stops an endless loop, even round pcall, and leaves no hook", function()
    local hook, pcall, abs = debug.gethook(), pcall, math.abs
    local function spin()
      while true do
        pcall(abs, 1)
      end
    end
    options.limits = { seconds = 0.05 }
    local _, world = solo({ { "a", { stay = spin } } }, options)
    world:step(2)
    assert.matches("faults_spec.lua:%d+: .*0.05 s.*agent 1", faults[1].message)
    assert.equal(hook, (debug.gethook()))
  end)

  it("stops endless recursion, through filters too", function()
    local function deeper(_, self) return self:nearest(nil, nil, deeper) end
    local _, world = solo({ { "a", { stay = function(self) deeper(nil, self) end } } }, options)
    world:spawn {}
    world:step()
    assert.matches("faults_spec.lua:%d+: .*stack overflow", faults[1].message)
  end)

  it("is what a callback gets for stepping its own world, yielding or waiting", function()
    local function entering(enter) solo { { "a", { enter = enter } } } end
    refuses("cannot step its own world", function()
      entering(function(self) self.world:step() end)
    end)
    refuses("yield", function()
      entering(function() coroutine.yield() end)
    end)
    refuses("wait needs a coroutine", function()
      entering(function(self) self:wait(1) end)
    end)
  end)
end)
