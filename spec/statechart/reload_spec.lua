-- Reloads, live edits and faults, for agents that are nested, parallel, suspended or remembered.
local chart = require "spec.support.chart"

local fire, leaves, step = chart.fire, chart.leaves, chart.step

local NESTED = [[
state("out", { on = { resume = "last" } })
state("job", { on = { leave = "out" }, enter = function() return "job 1" end })
state("last", { parent = "job", history = "deep" })
state("fetch", { parent = "job" })
state("build", { parent = "job", stay = function() return "build" end })
state("saw", { parent = "build" })
state("nail", { parent = "build", enter = function() return "nail 1" end,
  when = { { sense.after(1), action = function(self) note(self, "rang") end } } })
]]
local NO_NAIL = { 'state("nail"', 'select(1, "nail"' }

local function at_the_nail()
  local bob, reload, faults = chart.load(NESTED)
  bob:switch("nail", "plank")
  step(bob, 6)
  return bob, reload, faults
end

local function last_move(bob)
  local entry = table.remove(bob:history())
  return entry.from .. ">" .. entry.to
end

describe("a reload in nested states", function()
  it("keeps them and their clocks", function()
    local bob, reload = at_the_nail()
    assert.equal("", reload('state("out"', 'state("new", {}) state("out"'))
    assert.equal("", step(bob, 3))
    assert.equal("rang", step(bob))
    assert.equal(1, #bob:history())
  end)

  it("restarts only the one that changed, with its payload", function()
    local bob, reload = at_the_nail()
    assert.equal("-job +job(plank)", reload("job 1", "job 2"))
    assert.equal("rang", step(bob, 4))
    assert.equal("-nail +nail(plank)", reload("nail 1", "nail 2"))
    assert.equal("", step(bob, 9))
  end)

  it("moves from a removed leaf to its parent's initial state", function()
    local bob, reload = at_the_nail()
    assert.equal("-nail +saw(plank)", reload(table.unpack(NO_NAIL)))
    assert.equal("nail>saw", last_move(bob))
  end)

  it("keeps a leaf that has a new parent, and exchanges the parents", function()
    local bob, reload = at_the_nail()
    assert.equal(
      "-build +fetch",
      reload('"nail", { parent = "build"', '"nail", { parent = "fetch"')
    )
    assert.equal("rang", step(bob, 4))
    assert.equal("-fetch -job", reload('"nail", { parent = "fetch",', '"nail", {'))
    assert.equal("nail", leaves(bob))
  end)

  it("enters a leaf's new child, and a new region", function()
    local bob, reload = at_the_nail()
    local child = 'state("tap", { parent = "nail" }) state("saw"'
    assert.equal("+tap(plank)", reload('state("saw"', child))
    assert.equal("+saw(plank)", reload('"build", {', '"build", { parallel = true,'))
    assert.equal("saw tap", leaves(bob))
  end)
end)

describe("a reload in parallel regions", function()
  local PARALLEL = [[
    state("both", { parallel = true })
    state("legs", { parent = "both" })
    state("walk", { parent = "legs" })
    state("arms", { parent = "both", initial = "wave" })
    state("idle", { parent = "arms", enter = function(self, _, from) self.from = from end })
    state("wave", { parent = "arms", enter = function(self, _, from) self.from = from or 1 end,
      exit = function(self, to) self.to = to end })
  ]]

  it("moves one region, and says so, while the other stays", function()
    local bob, reload = chart.load(PARALLEL)
    local log = reload(', initial = "wave"', "", 'state("wave"', 'select(1, "wave"')
    assert.equal("-wave +idle", log)
    assert.equal("walk idle", leaves(bob))
    assert.equal("wave>idle", last_move(bob))
    assert.same({ "wave", "idle" }, { bob.from, bob.to })
  end)

  it("tells a restarted state of its own region's leaf", function()
    local bob, reload = chart.load(PARALLEL)
    assert.equal("-wave +wave", reload("or 1", "or 2"))
    assert.same({ "wave", "wave" }, { bob.from, bob.to })
    assert.same({}, bob:history())
  end)

  it("keeps one region when the parent stops being parallel", function()
    local bob, reload = chart.load(PARALLEL)
    assert.equal("-walk -legs", reload("parallel = true", ""))
    assert.equal("wave", leaves(bob))
  end)
end)

describe("after a reload, history", function()
  for name, case in pairs {
    ["still remembers"] = { {}, "+build(plank) +nail(plank)" },
    ["forgets a removed state"] = { NO_NAIL, "+build(plank) +saw(plank)" },
    ["made shallow forgets the depths"] = { { "deep", "shallow" }, "+build(plank) +saw(plank)" },
    ["forgets a state that has moved out"] = {
      { '"build", { parent = "job",', '"build", {' },
      "+fetch",
    },
  } do
    it(name, function()
      local bob, reload = at_the_nail()
      fire(bob, "leave")
      assert.equal("", reload(table.unpack(case[1])))
      assert.equal("-out +job " .. case[2], fire(bob, "resume"))
    end)
  end
end)

describe("a reload under an interrupt", function()
  local function stunned()
    local bob, reload = at_the_nail()
    bob:seek(9, 0)
    fire(bob, "stun")
    step(bob, 30)
    return bob, reload
  end

  for name, case in pairs {
    ["keeps the suspended states"] = { {}, "", "-stunned" },
    ["follows them into a new top-level state"] = {
      { 'state("job", {', 'state("day", {}) state("job", { parent = "day",' },
      "",
      "-stunned +day",
    },
    ["follows them out of the old one"] = {
      { '"build", { parent = "job",', '"build", {' },
      "-job",
      "-stunned",
    },
    ["restarts the interrupt alone"] = {
      { "interrupt = true", "interrupt = true, enter = function() end" },
      "-stunned +stunned",
      "-stunned",
    },
  } do
    it(name .. ", with their clocks and order", function()
      local bob, reload = stunned()
      assert.equal(case[2], reload(table.unpack(case[1])))
      assert.equal(case[3], fire(bob, "wake"))
      assert.equal("seek", (bob:order()))
      assert.equal("", step(bob, 3))
      assert.equal("rang", step(bob))
    end)
  end

  it("exits a changed or removed state at once, and enters on the way back", function()
    local bob, reload = stunned()
    assert.equal("-nail", reload("nail 1", "nail 2"))
    assert.equal("-stunned +nail(plank)", fire(bob, "wake"))
    fire(bob, "stun")
    assert.equal("-nail", reload(table.unpack(NO_NAIL)))
    assert.equal("-stunned +saw(plank)", fire(bob, "wake"))
  end)

  it("owes no `exit` to a state that never got its new `enter`", function()
    local bob, reload = stunned()
    reload("nail 1", "nail 2")
    bob:despawn()
    assert.equal("-stunned -build -job", chart.log(bob))
  end)

  it("exits the suspended states when it is removed", function()
    local _, reload = stunned()
    local log = reload('state("stunned"', 'select(1, "stunned"', '"stunned", poke', "{}, poke")
    assert.equal("-stunned -nail -build -job +out", log)
  end)

  it("exits the suspended states when it stops being one", function()
    local bob, reload = stunned()
    assert.equal("-nail -build -job", reload("interrupt = true,", ""))
    assert.equal("-stunned +out", fire(bob, "wake"))
  end)
end)

describe("a renamed state", function()
  local function load()
    local bob, reload = chart.load [[
      m:state("out", { on = { resume = "last" } })
      m:state("job", { on = { leave = "out" } })
      m:state("last", { parent = "job", history = "shallow" })
      m:state("fetch", { parent = "job" })
      m:state("saw", { parent = "job", enter = function(self, what) note(self, what) end })
    ]]
    bob:switch("saw", "log")
    return bob, function() return reload('"saw"', '"cut"') end
  end

  it("keeps agents that are in it, suspended in it or remember it", function()
    for _, case in ipairs { { "poke", "poke", "" }, { "stun", "wake", "-stunned" } } do
      local bob, rename = load()
      fire(bob, case[1])
      assert.equal(case[3], rename() .. fire(bob, case[2]))
      assert.equal("cut", bob:state())
    end
    local bob, rename = load()
    fire(bob, "leave")
    assert.equal("log", rename() .. fire(bob, "resume"))
    assert.equal("cut", bob:state())
  end)
end)

describe("a live edit", function()
  local function spawn()
    return chart.spawn {
      { "both", parallel = true },
      { "legs", parent = "both" },
      { "walk", parent = "legs" },
      { "run", parent = "legs" },
    }
  end

  it("adds a region, and removes one with all inside it", function()
    local bob, _, machine = spawn()
    machine:state("arms", chart.logged("arms", { parent = "both" }))
    assert.equal("+arms", chart.log(bob))
    machine:remove_state("walk")
    assert.equal("-walk +run", chart.log(bob))
    machine:remove_state("legs")
    assert.equal("-run -legs", chart.log(bob))
    assert.equal("arms", leaves(bob))
  end)

  it("that would break the chart changes nothing", function()
    local bob, _, machine = spawn()
    local _, why = pcall(machine.add_transition, machine, "walk", "go", { to = { "walk", "run" } })
    assert.matches("reload_spec.lua:%d+: .*cannot be active together", why)
    machine:add_transition("walk", "go", "run")
    assert.equal("-walk +run", fire(bob, "go"))
  end)
end)

describe("a fault in a statechart", function()
  it("lets the transition complete; the reload restarts only what failed", function()
    local bob, reload, faults = chart.load [[
      state("a", { on = { go = "both" } })
      state("both", { parallel = true, on = { go = "a" } })
      state("legs", { parent = "both", enter = function(self) assert(self.mended, "lame") end })
      state("arms", { parent = "both", stay = function(self) note(self, "stay") end })
    ]]
    assert.equal("-a +both +legs +arms", fire(bob, "go"))
    assert.matches("^main.lua:7: lame .*state 'legs'", faults[1])
    assert.equal("", fire(bob, "stun") .. step(bob, 3))
    bob.mended = true
    assert.equal("-legs +legs +stunned", reload())
  end)
end)
