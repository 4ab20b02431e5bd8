-- Which edits take effect, and which of them restart a state.
local support = require "spec.scene.support"

local with_brain = support.with_brain

describe("after a reload, stay sees", function()
  local MODULES = {
    ["config.lua"] = "return { speed = 1 }",
    ["helper.lua"] = "local M = {} function M.f() return 1 end return M",
  }
  for name, case in pairs {
    ["a changed body"] = { "", "1", "brain.lua" },
    ["a local constant"] = { "local N = 1", "N", "brain.lua" },
    ["a config value read late"] = {
      "local config = require 'config'",
      "config.speed",
      "config.lua",
    },
    ["a config value copied at load"] = { "local n = require('config').speed", "n", "config.lua" },
    ["a helper held in a local"] = { "local f = require('helper').f", "f()", "helper.lua" },
    ["a module required in the callback"] = { "", "require('helper').f()", "helper.lua" },
    ["a fresh module-level cache"] = {
      "local cache = {} local function get() cache.n = cache.n or 1 return cache.n end",
      "get()",
      "brain.lua",
      ": reset what play had changed in cache.n",
    },
  } do
    it(name, function()
      local body = "%s\nm:state('a', { stay = function(self) self.seen = %s end })"
      local world, bob, scene = with_brain(body:format(case[1], case[2]), MODULES)
      world:step()
      assert.equal(1, bob.seen)
      scene:edit(case[3], "1", "2")
      assert.same({ true, "reloaded " .. case[3] .. (case[4] or "") }, { world:reload() })
      world:step()
      assert.equal(2, bob.seen)
    end)
  end

  it("a newly required file", function()
    local world, bob, scene = with_brain "m:state('a', { stay = function(self) self.seen = 1 end })"
    scene:write("new.lua", "return 2")
    scene:edit(
      "brain.lua",
      "m:state('a', { stay = function(self) self.seen = 1",
      "local n = require 'new' m:state('a', { stay = function(self) self.seen = n"
    )
    assert(world:reload())
    world:step()
    assert.equal(2, bob.seen)
  end)
end)

it("a reload tells one constructor of senses from another", function()
  local world, bob, scene = with_brain [[
    local ended = wits.sense.arrived
    m:state('a', { run = function(self)
      self.starts = (self.starts or 0) + 1
      self:await(ended())
    end })
  ]]
  world:step()
  scene:edit("brain.lua", "arrived", "blocked")
  assert(world:reload())
  world:step()
  assert.equal(2, bob.starts)
end)

describe("a state", function()
  local BRAIN = [[
    local config = { speed = 10, range = 11, nested = { a = 12, b = 13 }, list = { 14, 15 } }
    local FIXED <const> = 16
    GLOBAL, UNUSED = 17, 18
    local calls, roll, nan = 0, math.random(), 0 / 0
    local ring = { value = 19 }; ring.next = { next = ring }
    local odd
    local function even(n) return n == 0 and 20 or odd(n - 1) end
    function odd(n) return even(n - 1) end
    local inherited = setmetatable({}, { __index = { used = 21, idle = 22 } })
    local keyed, later = { [{ name = "k" }] = 23 }, 24
    local other = wits.machine "other"; other:state("x", { stay = function() return 25 end })
    local sense = wits.sense.near("tag", 26)
    m:state("a", { stay = function() return 27 end, enter = function(self)
      self.entries = (self.entries or 0) + 1
      calls = calls + 1
      self.got = { config.speed, config.nested.a, config.list[1], FIXED, GLOBAL, ring, odd(1), 28 }
      self.more = { inherited.used, keyed, other, sense, roll, math.random, require, warn, wits }
      self.nan = nan
      self.closure = function() return later + 29 end
    end, exit = function(self) self.exits = 30 end })
  ]]

  local function entries_after(old, new)
    local world, bob, scene = with_brain(BRAIN)
    scene:edit("brain.lua", old, new)
    local _, summary = assert(world:reload())
    assert.not_matches("warning", summary)
    return bob.entries
  end

  for _, number in ipairs { 10, 12, 14, 16, 17, 19, 20, 21, 23, 24, 26, 28, 29 } do
    it(
      "restarts when the " .. number .. " that enter names changes",
      function() assert.equal(2, entries_after(tostring(number), "99")) end
    )
  end

  for _, number in ipairs { 11, 13, 15, 18, 22, 25, 27, 30 } do
    it(
      "goes on when the " .. number .. " that enter does not name changes",
      function() assert.equal(1, entries_after(tostring(number), "99")) end
    )
  end

  it("goes on after comments, moved lines and new locals", function()
    assert.equal(1, entries_after("calls = calls + 1", "-- why\n\ncalls =\n calls+1 --[[ how ]]"))
    assert.equal(1, entries_after("local config", "local extra = {}\n\n\nlocal config"))
  end)

  it("restarts with the old exit, the new enter and the same payload", function()
    local world, bob, scene = with_brain [[
      local VERSION = "old"
      m:state("idle")
      m:state("chase", {
        enter = function(self, prey) self.log[#self.log + 1] = VERSION .. " enter " .. prey end,
        exit = function(self) self.log[#self.log + 1] = VERSION .. " exit" end,
      })
    ]]
    bob.log = {}
    bob:switch("chase", "fox")
    world:spawn({ brain = "m", data = { log = {} } }):switch("chase", "hen")
    scene:edit("brain.lua", "old", "new")
    assert.same({ true, "reloaded brain.lua: 2 agents restarted in chase" }, { world:reload() })
    assert.same({ "old enter fox", "old exit", "new enter fox" }, bob.log)
  end)

  it("gets a field that enter newly sets", function()
    local world, bob, scene = with_brain "m:state('a', {})"
    scene:edit("brain.lua", "{}", "{ enter = function(self) self.hp = 3 end }")
    assert(world:reload())
    assert.equal(3, bob.hp)
  end)

  it("keeps its timers through an unrelated edit", function()
    local world, bob, scene = with_brain [[
      m:state("a", { when = { { wits.sense.after(1), to = "b" } },
        enter = function(self) self:fire_after(1.5, "go") end })
      m:state("b", { on = { go = "c" } })
      m:state("c", {})
    ]]
    world:run(0.75)
    scene:edit("brain.lua", "{})", "{ enter = function() end })")
    assert(world:reload())
    world:run(0.3)
    assert.equal("b", bob:state())
    world:run(0.5)
    assert.equal("c", bob:state())
  end)

  it("restarts when its tree changes, and not otherwise", function()
    local world, bob, scene = with_brain [[
      local tree = wits.tree
      m:state("a", { tree = tree.sequence {
        tree.action(function(self) self.starts = (self.starts or 0) + 1 end), tree.wait(50) } })
    ]]
    for _, step in ipairs { { "local tree", "\nlocal tree", 1 }, { "50", "60", 2 } } do
      world:step()
      scene:edit("brain.lua", step[1], step[2])
      assert(world:reload())
      world:step()
      assert.equal(step[3], bob.starts)
    end
  end)
end)

describe("a state whose enter calls a method", function()
  local BRAIN = [[
    local Base = { quiet = 10, idle = 11 }
    Base.__index = Base
    function Base:volume() return self.quiet + 12 end
    function Base:unused() return self.idle + 13 end
    local sounds = setmetatable({ pitch = { high = 14, low = 15 }, echo = 16 }, Base)
    function sounds:play(n)
      self.last = n
      if n > 0 then return self:play(n - 1) end
      return self:volume() + self.pitch.high, function() return self.echo end
    end
    local passed, returned, picked = { a = 17 }, { a = 18 }, { a = 19 }
    function passed:get() return rawget(self, "a") end
    function returned:get() return self end
    function picked:get(key) return self[key] end
    local long = { a_key_so_long_that_lua_compiles_it_differently = 20, other = 21 }
    local add = table.insert
    m:state("a", { enter = function(self)
      self.entries = (self.entries or 0) + 1
      self.got = { sounds:play(1), passed:get(), returned:get(), picked:get "a", add }
      self.more = { long.a_key_so_long_that_lua_compiles_it_differently, require("late").a, LATE }
    end })
  ]]

  local function entries_after(file, old, new)
    local late = { ["late.lua"] = "LATE, IDLE = 22, 23 return { a = 24, b = 25 }" }
    local world, bob, scene = with_brain(BRAIN, late)
    scene:edit(file, old, new)
    assert(world:reload())
    return bob.entries
  end

  local IDLE = { [11] = true, [13] = true, [15] = true, [21] = true, [23] = true, [25] = true }
  for number = 10, 25 do
    it(
      (IDLE[number] and "goes on" or "restarts") .. " when the " .. number .. " changes",
      function()
        local file = number < 22 and "brain.lua" or "late.lua"
        assert.equal(IDLE[number] and 1 or 2, entries_after(file, tostring(number), "99"))
      end
    )
  end

  it(
    "tells one library function from another",
    function() assert.equal(2, entries_after("brain.lua", "table.insert", "table.remove")) end
  )
end)

describe("a suspended coroutine", function()
  local BRAIN = [[
    local level = 0
    m:state("a", {
      on = { raise = { action = function() level = level + 1 end } },
      run = function(self)
        self.starts = (self.starts or 0) + 1
        while true do self.level = level; self:wait(0.1) end
      end,
    })
  ]]

  it("goes on through reloads, and shares the new module-level variables", function()
    local world, bob = with_brain(BRAIN)
    world:step()
    assert(world:reload())
    assert(world:reload())
    bob:fire "raise"
    world:run(0.2)
    assert.same({ 1, 1 }, { bob.starts, bob.level })
  end)

  it("goes on after it has required a module that defines a global", function()
    local world, bob = with_brain(
      "m:state('a', { run = function(self) require 'late' self.n = LATE self:wait(9) end })",
      { ["late.lua"] = "LATE = 1" }
    )
    assert.same({ true, "reloaded with no script changed" }, { world:reload() })
    assert.equal(1, bob.n)
  end)

  it("restarts if it names a variable that has changed since loading", function()
    local world, bob = with_brain(BRAIN)
    world:step()
    bob:fire "raise"
    assert(world:reload())
    world:run(0.2)
    assert.same({ 2, 0 }, { bob.starts, bob.level })
  end)
end)

describe("editing a machine's shape", function()
  local BRAIN = [[
    m:state("top", { initial = "first" })
    m:state("first", { parent = "top", on = { go = "second" } })
    m:state("second", { parent = "top",
      enter = function(self) self.entries = (self.entries or 0) + 1 end })
  ]]

  it("adds a state and an edge", function()
    local world, bob, scene = with_brain(BRAIN)
    scene:edit("brain.lua", [[go = "second" } })]], [[leave = "third" } }) m:state "third"]])
    assert(world:reload())
    assert.has_error(function() bob:fire "go" end)
    bob:fire "leave"
    assert.equal("third", bob:state())
  end)

  it("keeps agents in a renamed state", function()
    local world, bob, scene = with_brain(BRAIN)
    bob:fire "go"
    scene:write("brain.lua", (scene:read("brain.lua"):gsub("second", "last")))
    assert.same({ true, "reloaded brain.lua: second renamed to last" }, { world:reload() })
    assert.same({ "last", 1 }, { bob:state(), bob.entries })
  end)

  it("moves agents out of a removed state", function()
    local world, bob, scene = with_brain(BRAIN)
    bob:fire "go"
    scene:write(
      "brain.lua",
      (scene:read("brain.lua"):gsub('m:state%("second".*%}%)', ""):gsub('"second"', "{}"))
    )
    assert.matches("1 agent left the removed state second", select(2, world:reload()))
    assert.equal("first", bob:state())
  end)

  it("forgets a deleted callback", function()
    local stay = "stay = function(self) self.n = (self.n or 0) + 1 end"
    local world, bob, scene = with_brain(("m:state('a', { %s })"):format(stay))
    world:step()
    scene:edit("brain.lua", stay, "")
    assert(world:reload())
    world:step()
    assert.equal(1, bob.n)
  end)

  it("gives a machine made at run time new helpers, and warns when its own code is old", function()
    local world, bob, scene = with_brain [[
      local function think(child) child.thought = "old" end
      m:state("a", { enter = function(self)
        local made = wits.machine "made"
        made:state("x", { act = think, stay = function(child) child.seen = 1 end })
        self.child = self.child or self.world:spawn { brain = made }
      end })
    ]]
    scene:edit("brain.lua", "old", "new")
    assert.not_matches("warning", select(2, world:reload()))
    scene:edit("brain.lua", "= 1", "= 2")
    assert.matches("machine 'made', made by a callback, still holds old", select(2, world:reload()))
    world:step()
    assert.same({ "new", 1 }, { bob.child.thought, bob.child.seen })
  end)
end)
