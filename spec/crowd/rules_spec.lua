local Stage = require "spec.crowd.stage"
local wits = require "wits"

local function count(world, tag) return #world:agents(tag) end

describe("recruiting", function()
  it(
    "takes the nearest neutral in reach, one a tick, into the leader's colour and crowd",
    function()
      local stage = Stage.running("Bottom")
      local far, near, beyond = stage:add_food(1.2), stage:add_food(0, 1), stage:add_food(-1.5)
      stage.world:step()
      assert.same(
        { 11, false, true },
        { stage.me.size, near:has_tag("neutral"), far:has_tag("neutral") }
      )
      assert.same({ "seek", stage.me }, { near:order() })
      assert.same(stage.me.followers[1]:get("color"), near:get("color"))
      stage:think()
      assert.same({ 12, true }, { stage.me.size, beyond:has_tag("neutral") })
    end
  )

  it("reaches farther as the crowd grows, up to a limit", function()
    local stage = Stage.waiting("Bottom")
    for size, reach in pairs { [1] = 1.1, [100] = 2, [144] = 2.2, [900] = 2.2 } do
      stage.me.size = size
      assert.near(reach, stage.world:require("leaders").reach(stage.me), 1e-9)
    end
  end)

  it("is made up for by five new neutrals a second, up to their number", function()
    local stage = Stage.running("Bottom", { reach = 0, reach_growth = 0 })
    stage.world.params.neutrals = 14
    stage.world:run(2)
    assert.equal(10, count(stage.world, "neutral"))
    stage.world:run(3)
    assert.equal(14, count(stage.world, "neutral"))
  end)
end)

describe("eating", function()
  it("needs the margin and the reach, and gains a quarter, rounded up", function()
    local stage = Stage.running("Bottom")
    for _, safe in ipairs { { 9, 1 }, { 5, 1.4 } } do
      stage:put(stage.other, table.unpack(safe))
      stage.world:step()
      assert.is_false(stage.other.dead)
    end
    stage:put(stage.other, 5, 1.3)
    stage.world:step()
    assert.same({ 12, 0, 1 }, { stage.me.size, stage.other.size, stage.world:report().eats })
    assert.same({ true, false }, { stage.other.dead, stage.other:get("visible") })
  end)

  it("goes in index order, and binds the player too", function()
    local stage = Stage.running("Bottom")
    stage:put(stage.player, 4, 0.5)
    stage:put(stage.other, 40, 1.5)
    stage.world:step()
    assert.same({ stage.me, stage.other }, { stage.player.eaten_by, stage.me.eaten_by })
    assert.equal(43, stage.other.size)
  end)

  for before, after in pairs { [3] = 5, [31] = 15 } do
    it(
      ("revives a crowd of %d with %d after the delay, with no goal"):format(before, after),
      function()
        local stage = Stage.running("Bottom")
        stage.me.size = before
        stage:devour(stage.me)
        stage.world:step(179)
        assert.is_true(stage.me.dead)
        stage.world:step()
        assert.same({ false, after, "stop" }, { stage.me.dead, stage.me.size, (stage.me:order()) })
        assert.in_state(stage.me, "Death")
      end
    )
  end

  it("revives a leader in the central area, far from the living", function()
    local stage = Stage.running("Bottom")
    stage.other:set { x = 0, y = 0 }
    for _ = 1, 20 do
      stage.world:require("leaders").kill(stage.me)
      stage.world:run(3)
      local x, y = stage.me:position()
      assert.is_true(math.max(math.abs(x), math.abs(y)) <= 30)
      assert.is_true(stage.me:distance(stage.other) > 15)
    end
  end)
end)

describe("the followers shown", function()
  local function shown(sizes, params)
    local stage, counts = Stage.running("Bottom", params), {}
    for index, leader in ipairs(stage.data.leaders) do
      leader.size = sizes[index]
    end
    stage.world:step()
    for index, leader in ipairs(stage.data.leaders) do
      counts[index] = #leader.followers
      assert.equal(sizes[index], leader.size)
    end
    assert.equal(counts[1] + counts[2] + counts[3] + counts[4], count(stage.world, "follower"))
    return counts
  end

  it(
    "are a crowd's size less its leader, up to a cap",
    function() assert.same({ 0, 20, 60, 60 }, shown { 1, 21, 61, 500 }) end
  )

  it(
    "are scaled down in proportion past the total cap, rounding down",
    function() assert.same({ 0, 14, 42, 42 }, shown({ 1, 21, 61, 500 }, { shown_total = 100 })) end
  )

  it("run with their leader, and spread out", function()
    local stage = Stage.running("Bottom", { speed = 6, start_size = 40 })
    stage.world:run(4)
    for _, follower in ipairs(stage.me.followers) do
      assert.within(follower, stage.me, 6)
      assert.is_nil(follower:nearest("follower", follower:get("radius")))
    end
  end)

  it("have no say in the match", function()
    local function outcome(total)
      local world = wits.load("scripts/crowd", { params = { shown_total = total } })
      world:run(30)
      return { world:report(), world:find("player"):position() }
    end
    assert.same(outcome(0), outcome(240))
  end)
end)
