local Stage = require "spec.crowd.stage"
local dkjson = require "dkjson"
local folder = require "spec.support.folder"
local process = require "spec.support.process"
local wits = require "wits"
local worlds = require "wits.world"

local SCENE = "scripts/crowd"

local function assert_rivals_in(world, state)
  for _, leader in ipairs { table.unpack(world.data.leaders, 2) } do
    assert.in_state(leader, state)
  end
end

local function is_finished(world) return worlds.internals(world).core.status().finished end

describe("a crowd match with a player", function()
  it("waits on a shuffled ring, evenly spaced and facing inward", function()
    local world = wits.load(SCENE, { interactive = true })
    world:run(1)
    assert_rivals_in(world, "Stay")
    assert.is_nil(world:find("player"):state())
    for _, leader in ipairs(world.data.leaders) do
      local heading = leader:get("heading")
      assert.within(leader, { -28 * math.cos(heading), -28 * math.sin(heading) }, 0.01)
      assert.near(56 * math.sin(math.pi / 7), select(2, leader:nearest("leader")), 0.01)
    end
    local again = wits.load(SCENE, { interactive = true, seed = 2 })
    assert.are_not.same(
      { world:find("player"):position(), world:find("Red"):position() },
      { again:find("player"):position(), again:find("Red"):position() }
    )
  end)

  it("lets each AI leave at its own first think", function()
    local world, ticks = wits.load(SCENE, { interactive = true }), {}
    world:press("space")
    world:step(12)
    for _, leader in ipairs { table.unpack(world.data.leaders, 2) } do
      local tick = leader:history()[1].tick
      assert.is_nil(ticks[tick])
      ticks[tick] = true
    end
  end)

  it("steers by keys, and by the pointer from a click until the next key", function()
    local stage = Stage.running("Bottom", { speed = 6 })
    local world, player = stage.world, stage.player
    world:set_pointer(-39, -30)
    world:press("right")
    world:run(1)
    world:release("right")
    world:run(1)
    assert.near(-34, player:get("x"), 1.1)
    world:set_pointer(-39, -30, true)
    world:step()
    world:set_pointer(-30, -30)
    world:run(3)
    assert.within(player, { -30, -30 }, 0.51)
    stage:tap("a")
    world:step()
    assert.equal("move", (player:order()))
  end)

  it("freezes under a pause, and changes no state", function()
    local stage = Stage.in_state("RunAway")
    stage.me:set { speed = 6 }
    stage:tap("p")
    local function frozen()
      return { stage.data.clock, stage.me:time_in_state(), stage.me:state(), stage.me:position() }
    end
    local before = frozen()
    stage.world:step(300)
    assert.same(before, frozen())
    stage:tap("p")
    stage.world:step()
    assert.is_true(stage.data.clock > before[1])
  end)

  it("is neither paused nor started by P, before the start or after the end", function()
    local stage = Stage.waiting("Senior", { length = 1 })
    for _, phase in ipairs { "waiting", "over" } do
      for _ = 1, 2 do
        stage:tap("p")
        stage:think()
        assert.same({ phase, false }, { stage.data.phase, stage.data.paused })
        assert_rivals_in(stage.world, "Stay")
      end
      stage:tap("space")
      stage.world:run(1)
    end
  end)

  it("ends by sending every AI to Stay at once, the dead too, and leaves the run going", function()
    local stage = Stage.running("Senior", { length = 1, speed = 6 })
    stage:devour(stage.me)
    stage.world:press("down")
    assert(stage.world:run_until(function() return stage.data.phase == "over" end, 1))
    assert_rivals_in(stage.world, "Stay")
    assert.took(stage.me, "Death", "Stay")
    local result = stage.world:report()
    stage.world:run(5)
    assert.same(result, stage.world:report())
    assert.same({ 0, 0 }, { stage.player:velocity() })
    assert.is_false(is_finished(stage.world))
  end)

  for moment, reach in pairs {
    ["in play"] = function() end,
    ["under a pause"] = function(stage) stage:tap("p") end,
    ["after the end"] = function(stage) stage.world:run(2) end,
  } do
    it("restarts afresh " .. moment, function()
      local stage = Stage.running("Senior", { length = 2 })
      stage:devour(stage.me)
      local stale = stage:add_food(20)
      stage.world.params.neutrals = 30
      reach(stage)
      stage:tap("r")
      assert.same({ "running", 0, false }, { stage.data.phase, stage.data.eats, stale:exists() })
      assert.near(0, stage.data.clock, 0.02)
      assert.same({ 10, false, true }, { stage.me.size, stage.me.dead, stage.me:get("visible") })
      assert.near(28, stage.me:distance(0, 0), 0.01)
      assert.near(30, #stage.world:agents("neutral"), 1)
      stage:think()
      assert.took(stage.other, "Patrol", "Stay")
      assert.in_state(stage.other, "Patrol")
    end)
  end

  it("is not restarted by a button that is still down from play", function()
    local stage = Stage.running("Bottom", { length = 1 })
    stage.world:set_pointer(0, 0, true)
    stage.world:run(2)
    assert.equal("over", stage.data.phase)
  end)

  it("goes to the largest, and in a tie to the lower index", function()
    local stage = Stage.running("Senior")
    assert.equal("Human", stage.world:report().winner_tier)
    stage.me.size, stage.third.size = 30, 30
    local report = stage.world:report()
    assert.same(
      { "Brown", "Senior", 30 },
      { report.winner, report.winner_tier, report.winner_size }
    )
    assert.same({ 10, 30 }, { report.size_player, report.size_gold })
  end)

  it("draws each screen without a fault", function()
    local stage = Stage.waiting("Senior", { length = 1 })
    local scene = worlds.internals(stage.world).scene
    local function assert_shows(words)
      local drawing, _, fault = require("wits.debug.canvas").record(
        function(g) return scene:draw(g) end
      )
      assert.is_nil(fault)
      assert.matches(words, dkjson.encode(drawing.hud), 1, true)
    end
    assert_shows("to start")
    stage:tap("space")
    assert_shows("0:01")
    stage:devour(stage.player)
    assert_shows("Eaten by Gold")
    stage:tap("p")
    assert_shows("Paused")
    stage:tap("p")
    stage.world:run(1)
    assert_shows("Brown wins")
  end)
end)

describe("a crowd match with nobody there", function()
  it("starts by itself with an AI for the player, and finishes after two minutes", function()
    local world = wits.load(SCENE, { params = { shown_total = 0 } })
    world:run(500)
    assert.same({ 7200, true, true }, { world:ticks(), is_finished(world), world:report().over })
    assert.is_true(#world:find("player"):history() > 10)
    assert.is_true(world:report().eats > 0)
  end)

  it("is the match that the command plays, and the window under `autoplay`", function()
    local ran = process.wits { "run", SCENE, "--headless", "--set=length=5", "--json" }
    local watched =
      wits.load(SCENE, { interactive = true, params = { length = 5, autoplay = true } })
    watched:run(5)
    local result = dkjson.decode(ran.out)
    assert.same({ watched:hash(), watched:report() }, { result.hash, result.report })
  end)

  it("plays on with odd values", function()
    for name, value in pairs { start_size = 0, shown_each = -1, refill_rate = 1e12, rivals = "" } do
      local world = wits.load(SCENE, { params = { [name] = value, length = 2 } })
      world:run(2)
      assert.is_true(world:report().over, name)
    end
  end)

  it("refuses a line-up that it cannot field", function()
    local function field(rivals) wits.load(SCENE, { params = { rivals = rivals } }) end
    assert.error_matches(function() field("Lower Boss") end, "unknown tier 'Boss' .*Senior")
    assert.error_matches(function() field(("Lower "):rep(10)) end, "only 9 rivals")
  end)
end)

describe("reloading the crowd game", function()
  local function copy_of_scene()
    local copy = folder()
    for _, path in ipairs(require("pl.dir").getfiles(SCENE)) do
      copy:write(require("pl.path").basename(path), require("pl.file").read(path))
    end
    finally(function() copy:remove() end)
    return copy
  end

  it("does not disturb a match", function()
    local reloaded, undisturbed = wits.load(SCENE), wits.load(SCENE)
    for _ = 1, 4 do
      reloaded:run(4)
      assert(reloaded:reload())
    end
    undisturbed:run(16)
    assert.equal(undisturbed:hash(), reloaded:hash())
  end)

  it("applies an edited speed at once", function()
    local copy = copy_of_scene()
    local world = wits.load(copy.path)
    world:run(3)
    local params = require("pl.file").read(copy:file("params.lua"))
    copy:write("params.lua", (params:gsub("  speed = 6", "  speed = 10")))
    assert(world:reload())
    world:step()
    assert.equal(10, world:find("player"):get("speed"))
    assert.equal(16, world:agents("follower")[1]:get("speed"))
  end)
end)
