local support = require "spec.timeline.support"

local hash, key = support.hash, support.key
local folder, session, timeline

local function open(settings)
  session = support.open(folder.path, settings)
  timeline = session.timeline
end

local function report() return session:result().report end

before_each(function() folder = support.scene() end)

after_each(function()
  session:__close()
  folder:remove()
end)

describe("the past", function()
  before_each(function()
    open()
    support.approach(session)
  end)

  it("brings back a coroutine in the middle of its loop", function()
    timeline:jump(61)
    assert.same({ state = "watch", beats = 10, spaces = 0 }, report())
    session:advance(6)
    assert.equal(11, report().beats)
  end)

  it("plays what happened, whatever the pointer and the viewer's chords do", function()
    local ending = hash(session)
    timeline:jump(30)
    session:advance(0, key("a", true))
    session:advance(0, key("a", false))
    session:advance(500, { { x = 1, y = 1, down = true }, { key = "left ctrl", down = true } })
    assert.same(
      { 200, ending, false },
      { session.connection.status.steps, hash(session), timeline:is_past() }
    )
  end)

  it("gives way to a key, and lets go of the keys that were held then", function()
    timeline:jump(70)
    session:advance(200, key("space", true))
    assert.equal(270, timeline:log().length)
    assert.same({ state = "watch", beats = 45, spaces = 1 }, report())
  end)

  it("is resumed with the scripts as they are now", function()
    folder:edit("guard.lua", '"player", 3', '"player", 30')
    assert(session.timeline:reload())
    timeline:jump(10)
    session:advance(5)
    assert.equal("watch", report().state)
    timeline:resume()
    session:advance(1)
    assert.same({ "chase", 16 }, { report().state, timeline:log().length })
  end)

  it("has the version of a module that was first required in the middle of it", function()
    folder:write("late.lua", "return 1")
    folder:edit("main.lua", "(world.data.spaces or 0) + 1", "require 'late'")
    assert(session.timeline:reload())
    session:advance(10, key("space", true))
    folder:write("late.lua", "return 2")
    timeline:jump(0)
    timeline:jump(205)
    assert.equal(1, report().spaces)
  end)

  it("counts steps under world:pause, and knows which step ran a tick", function()
    session:advance(20, key("p", true))
    session:advance(20, key("g", true))
    assert.same({ 240, 220 }, { session.connection.status.steps, session.connection.status.ticks })
    for _, tick in ipairs { 150, 201, 202, 220 } do
      timeline:jump(timeline:log():step_of(tick))
      assert.equal(tick, session.connection.status.ticks)
      timeline:jump(session.connection.status.steps - 1)
      assert.equal(tick - 1, session.connection.status.ticks)
    end
  end)

  it("is forgotten by a restart, but not by one that fails", function()
    folder:edit("main.lua", "return {", "return {{")
    assert.is_not_nil(session.timeline:restart())
    assert.equal(200, timeline:log().length)
    folder:edit("main.lua", "return {{", "return {")
    assert.is_nil(session.timeline:restart())
    assert.equal(0, timeline:log().length)
  end)
end)

describe("snapshots", function()
  it("thin out with age under their budget", function()
    open()
    if not support.HAS_SNAPSHOTS then return assert.same({}, timeline.player.snapshots.list) end
    local snapshots = timeline.player.snapshots
    snapshots.budget = 20 * snapshots.bytes
    for _ = 1, 100 do
      session:advance(600)
      timeline.player:checkpoint()
      assert.is_true(snapshots.bytes <= snapshots.budget)
    end
    local list = snapshots.list
    assert.same({ 0, 60000 }, { list[1].step, list[#list].step })
    assert.is_true(list[2].step > 2 * (60000 - list[#list - 1].step))
    timeline:jump(30001)
    assert.equal(5000, report().beats)
  end)
end)

describe("an overrun", function()
  local ENDLESS = "if %s:ticks() == 20 then while true do %s.n = (%s.n or 0) + 1 end end"
  local IMPATIENT = { limits = { seconds = 0.1 } }

  local function check_repeats()
    session:advance(100)
    local ending, steps = hash(session), session.connection.status.steps
    timeline:jump(0)
    timeline:jump(steps)
    assert.equal(ending, hash(session))
    assert.is_nil(timeline.player.mismatch)
  end

  it("in an agent repeats exactly, however far the script got", function()
    local endless = ENDLESS:format("self.world", "self", "self")
    folder:edit("guard.lua", "act = function(self)", "act = function(self) " .. endless)
    open(IMPATIENT)
    session:advance(100)
    local faults = session.connection:take_faults()
    assert.same({ 1, 20, 2 }, { #faults, session.connection.status.steps, faults[1].agent })
    assert.matches("^guard.lua:13: script ran too long.*tick 20", faults[1].message)
    check_repeats()
    assert.equal(3, report().beats)
  end)

  it("in update repeats, also when the scene takes its own faults", function()
    local endless = ENDLESS:format("world", "world.data", "world.data")
    folder:edit(
      "main.lua",
      "update = function(world)",
      "update = function(world) W = world " .. endless
    )
    local handler =
      "W = nil return { world = { on_fault = function(f) W.data.spaces = f.tick end },"
    folder:edit("main.lua", "return {", handler)
    open(IMPATIENT)
    check_repeats()
    assert.same({ {}, 20 }, { session.connection.faults, report().spaces })
  end)
end)
