local Driver = require "spec.support.driver"
local Writer = require "wits.recording.writer"
local lfs = require "lfs"
local log = require "wits.app.cli.log"
local read_recording = require "wits.app.timeline.recording.reader"
local support = require "spec.timeline.support"
local system = require "wits.os.system"

local folder

-- Each look at the clock takes this long, so any work is slow on any machine.
local function slow_clock(seconds)
  local clock, now = system.clock, system.clock()
  function system.clock()
    now = now + seconds
    return now
  end
  return setmetatable({}, { __close = function() system.clock = clock end })
end

local function point_about(session, ticks)
  for tick = 1, ticks do
    session:advance(1, { { x = tick, y = 0, down = false } })
  end
end

before_each(function() folder = support.scene() end)

after_each(function() folder:remove() end)

describe("a long run", function()
  it("keeps an hour within the budget, with no long way to any tick", function()
    if not support.HAS_SNAPSHOTS then return pending "WITS_MALLOC leaves it no snapshots" end
    local session <close> = support.open(folder.path)
    local snapshots, hashes, hour = session.timeline.player.snapshots, {}, 216000
    snapshots.budget = 40 * snapshots.bytes
    for turn = 1, hour // 600 do
      session:advance(600, support.key("up", turn % 2 == 0))
      session.timeline.player:checkpoint()
      hashes[turn * 600] = support.hash(session)
      assert.is_true(snapshots.bytes <= snapshots.budget)
    end
    for position = 2, #snapshots.list do
      local from, to = snapshots.list[position - 1].step, snapshots.list[position].step
      assert.is_true(to - from <= math.max(hour - from, 3600) / 2, from .. " to " .. to)
    end
    for _, step in ipairs { 600, 108000, hour - 1800 } do
      session.timeline:jump(step)
      assert.equal(hashes[step], support.hash(session))
    end
  end)

  it("goes on in the window while a spec of it is tried", function()
    local driver <close> = Driver.open(folder.path)
    local here = lfs.currentdir()
    finally(function() lfs.chdir(here) end)
    lfs.chdir(folder.path)
    support.approach(driver.session)
    point_about(driver.session, 200)
    driver.workbench:select(2)
    do
      local _ <close> = slow_clock(0.001)
      driver:key "ctrl+k"
    end
    driver:expect "trying the spec for tick 400"
    assert.is_nil(lfs.attributes "spec")
    driver:step(7)
    driver:await "^wrote spec/moment_1_spec.lua$"
    assert.matches("has guard in chase at tick 400", folder:read "spec/moment_1_spec.lua")
    assert.equal(407, driver.session.connection.status.ticks)
  end)

  describe("with specs that are still being tried", function()
    local driver, here

    before_each(function()
      driver, here = Driver.open(folder.path), lfs.currentdir()
      lfs.chdir(folder.path)
      support.approach(driver.session)
      driver.workbench:select(2)
      local _ <close> = slow_clock(0.01)
      for _ = 1, 2 do
        point_about(driver.session, 200)
        driver:key "ctrl+k"
      end
      assert.is_nil(lfs.attributes "spec")
    end)

    after_each(function()
      lfs.chdir(here)
      driver:close()
    end)

    it("writes each of them when the window closes", function()
      driver.workbench:close()
      assert.matches("at tick 400", folder:read "spec/moment_1_spec.lua")
      assert.matches("at tick 600", folder:read "spec/moment_2_spec.lua")
      assert.is_nil(driver.workbench.lost_file)
    end)

    it("says so if Ctrl-C then drops them", function()
      local signal, looks = system.signal, 0
      finally(function() system.signal = signal end)
      function system.signal()
        looks = looks + 1
        return looks > 1 and 2 or nil
      end
      driver.workbench:close()
      assert.equal("dropped the spec for tick 600", driver:last_line().text)
      assert.is_true(driver.workbench.lost_file)
    end)
  end)

  it("is recorded after the fact a little at a time, and plays meanwhile", function()
    local session <close> = support.open(folder.path)
    local timeline, path = session.timeline, folder:file "run.wits"
    point_about(session, 200)
    local _ <close> = slow_clock(0.001)
    assert(timeline:start_recording(path))
    local early = read_recording(path).log.length
    assert.is_true(early < 50)

    timeline:jump(150)
    session:advance(0)
    assert.is_true(read_recording(path).log.length > early)
    timeline:resume()
    session:advance(3)
    assert(timeline:stop_recording())
    assert.same(timeline:log().entries, read_recording(path).log.entries)
  end)

  it("leaves a recording that opens when it outgrows the limit", function()
    local session <close> = support.open(folder.path)
    local path, largest, say = folder:file "run.wits", Writer.LARGEST, log.say
    finally(function()
      Writer.LARGEST, log.say = largest, say
    end)
    function log.say() end
    for limit = 3000, 3080, 10 do
      Writer.LARGEST = limit
      assert.is_nil(session.timeline:restart())
      assert(session.timeline:start_recording(path))
      point_about(session, 50)
      assert.is_false(session.timeline:stop_recording())
      assert.is_false(assert(read_recording(path)).whole)
    end
  end)
end)
