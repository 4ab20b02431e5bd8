-- A loaded world is the saved one: it has the same hash, then and at every later tick.
local saves = require "spec.support.saves"
local state_diff = require "wits.debug.state_diff"
local trials = require "spec.support.trials"
local wits = require "wits"

local BUSY = "spec/save/busy"
local SCALE = trials(1)

local function assert_alike(original, loaded, context)
  if original:hash() == loaded:hash() then return end
  local what = state_diff.difference(state_diff.capture(original), state_diff.capture(loaded))
  error(("%s, tick %d: %s"):format(context, original:ticks(), what), 2)
end

local function play(world, choice)
  if choice == 1 then world:press "e" end
  if choice == 2 then world:release "e" end
  if choice == 3 then world:set_pointer(1, 2, true) end
  if choice == 4 then world:set_pointer() end
end

describe("a busy scene that is saved and loaded at random ticks", function()
  for seed = 1, 2 * SCALE do
    it("goes on as the original does, with seed " .. seed, function()
      local dice = wits.world { seed = seed }
      local original = wits.load(BUSY, { seed = seed, params = { agents = 9 + seed % 20 } })
      local loaded = wits.load(BUSY, { saved = assert(original:save()) })
      for _ = 1, 240 do
        local choice = dice:random(12)
        play(original, choice)
        play(loaded, choice)
        if dice:random(25) == 1 then
          local save = assert(loaded:save())
          loaded = wits.load(BUSY, { saved = save })
          assert_alike(original, loaded, "as loaded")
          assert.same(original:agents()[1]:history(), loaded:agents()[1]:history())
        end
        original:step()
        loaded:step()
        assert_alike(original, loaded, "after a step")
      end
    end)
  end

  for seed = 1, SCALE do
    it("is opened whole by another release, with seed " .. seed, function()
      local original = wits.load(BUSY, { seed = seed })
      for _ = 1, 3 do
        original:step(70)
        local save = assert(original:save())
        local sections = saves.sections(save)
        local loaded = wits.load(BUSY, { saved = saves.from_another_release(save) })
        for position, section in ipairs(saves.sections(assert(loaded:save()))) do
          -- The count of steps starts again, and loading makes some tables of its own.
          local name = section.name
          local may_differ = name == "world" or name:find "objects$" or name:find "^private"
          assert.is_truthy(may_differ or section.body == sections[position].body, name)
        end
        loaded:step(20)
      end
    end)
  end

  it("may have a body that is not solid, and wider than the solid ones", function()
    local original = wits.load(BUSY, { setup = false })
    local solid = original:spawn { x = 3, y = 3, radius = 0.3, solid = false }
    original:spawn { x = 4, y = 3, radius = 0.45, solid = false }
    solid:set { solid = true }
    assert_alike(original, wits.load(BUSY, { saved = assert(original:save()) }), "as loaded")
  end)

  it("is not changed by being saved", function()
    local saved, untouched = wits.load(BUSY), wits.load(BUSY)
    for _ = 1, 6 do
      assert.equal(assert(saved:save()), saved:save())
      saved:step(20)
      untouched:step(20)
    end
    assert_alike(untouched, saved, "after saves")
  end)

  it("gives the same bytes as an equal world", function()
    local first, second = wits.load(BUSY), wits.load(BUSY)
    first:step(100)
    second:step(100)
    assert.is_true(assert(first:save()) == second:save())
  end)

  it("can be saved after a reload, and reloaded after a load", function()
    local original = wits.load(BUSY)
    local function reload(world)
      assert(world:reload())
      world.data.thief.is_edited = nil -- the reload has dropped the edit
    end
    original:step(100)
    reload(original)
    local loaded = wits.load(BUSY, { saved = assert(original:save()) })
    for _, world in ipairs { original, loaded } do
      world:step(40)
      reload(world)
      world:step(40)
    end
    assert_alike(original, loaded, "after reloads")
  end)
end)

describe("the scenes that come with wits", function()
  local function states_of(world)
    local states = {}
    for _, agent in ipairs(world:agents()) do
      states[agent.id] = { agent:states(), agent:position() }
    end
    return states
  end

  for _, name in ipairs { "patrol", "stealth", "village", "crowd" } do
    it("include " .. name .. ", which saves and loads", function()
      local original = wits.load("scripts/" .. name)
      original:step(45)
      local loaded = wits.load("scripts/" .. name, { saved = assert(original:save()) })
      assert.equal(45, loaded:ticks())
      assert.same(states_of(original), states_of(loaded))
      assert.same(original:report(), loaded:report())
      loaded:step(30)
    end)
  end
end)
