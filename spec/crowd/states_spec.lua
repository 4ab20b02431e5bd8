local Stage = require "spec.crowd.stage"

local function assert_order(leader, ...) assert.same({ ... }, { leader:order() }) end

local function goal_of(leader) return (select(2, leader:order())) end

local function pace_of(leader)
  local vx, vy = leader:velocity()
  return math.sqrt(vx ^ 2 + vy ^ 2)
end

-- The thinks until the leader's goal is another.
local function thinks_to_new_goal(stage)
  local old = goal_of(stage.me)
  for thinks = 1, 1000 do
    stage:think()
    local goal = goal_of(stage.me)
    if goal ~= old and (goal.id or goal.x ~= old.x) then return thinks end
  end
  error("it kept its goal")
end

describe("the crowd game's values", function()
  it("keep the orderings that the brain relies on", function()
    local world = Stage.waiting("Senior").world
    local params = require "scripts.crowd.params"
    assert.is_true(params.safe_distance > params.threat_range)
    local brain = require("wits.handles").unwrap(world:require("brain"))
    assert.is_true(params.revival_delay > brain.think)
    assert.is_true(math.min(params.arrival, params.reach) > params.speed / params.turn_rate)
  end)
end)

describe("Patrol", function()
  it("draws a new central point and a new time for each leg", function()
    local stage, seen = Stage.in_state("Patrol", { arrival = 0, length = 999 }), {}
    thinks_to_new_goal(stage)
    for _ = 1, 25 do
      local goal, thinks = goal_of(stage.me), thinks_to_new_goal(stage)
      assert.is_true(math.max(math.abs(goal.x), math.abs(goal.y)) <= 30)
      assert.near(22.5, thinks, 7.5)
      seen[thinks] = true
    end
    assert.is_true(require("pl.tablex").size(seen) > 5)
  end)

  it("moves on when it arrives", function()
    local stage = Stage.in_state("Patrol")
    local goal = goal_of(stage.me)
    stage.me:set { x = goal.x + 0.9, y = goal.y }
    assert.equal(1, thinks_to_new_goal(stage))
  end)
end)

describe("EatObj", function()
  it("keeps the food that it was handed, though other food is nearer", function()
    local stage = Stage.in_state("Patrol")
    stage:add_food(3)
    stage.me:fire("CanEatObj", stage:add_food(9))
    stage:think(2)
    assert_order(stage.me, "seek", { x = 9, y = 0 })
  end)

  for fate, lose in pairs {
    recruited = function(stage) stage.other:set { x = 0, y = 5 } end,
    gone = function(stage) stage.food:despawn() end,
  } do
    it("looks for other food when its own is " .. fate, function()
      local stage = Stage.in_state("EatObj")
      stage:add_food(-9)
      lose(stage)
      stage:think()
      assert.in_state(stage.me, "EatObj")
      assert_order(stage.me, "seek", { x = -9, y = 0 })
    end)
  end

  it("reaches food inside its turning circle", function()
    local stage = Stage.in_state("Patrol", { reach_growth = 0 })
    stage:add_food(0, 1.2)
    stage.me:set { speed = 6 }
    assert.is_true(stage.world:run_until(function() return stage.me.size == 11 end, 1.5))
  end)
end)

describe("Attack", function()
  it("tracks the prey that it was handed, and heeds no other leader", function()
    local stage = Stage.in_state("Attack")
    stage:put(stage.player, 1, 0, 4)
    stage:put(stage.third, 50, -6)
    stage:think(3)
    assert_order(stage.me, "seek", stage.other)
  end)

  it("drops a target that has caught up in size", function()
    local stage = Stage.in_state("Attack")
    stage.other.size = 9
    stage:think()
    assert.equal("AttackTimeOut", table.remove(stage.me:history()).event)
  end)

  it("tosses a fair coin once a chase, and with no food near times out on the tick", function()
    local lost_first_toss = 0
    for seed = 1, 30 do
      local stage = Stage.in_state("Attack", nil, seed)
      local entered = stage.world:ticks()
      assert(stage.world:run_until(function() return not stage.me:in_state("Attack") end, 100))
      local chasing = stage.world:ticks() - entered - 120
      assert.equal(0, chasing % 180)
      if chasing == 180 then lost_first_toss = lost_first_toss + 1 end
    end
    assert.near(15, lost_first_toss, 7)
  end)

  local function cool_off(arrange)
    local stage = Stage.in_state("Attack")
    arrange(stage)
    thinks_to_new_goal(stage)
    assert.in_state(stage.me, "Attack")
    return stage.me
  end

  it("cools off towards food", function()
    assert_order(cool_off(function(stage) stage:add_food(-5) end), "seek", { x = -5, y = 0 })
  end)

  it("cools off towards the target's mirror image", function()
    local me = cool_off(function(stage) stage.other:set { x = 20, y = 10 } end)
    assert_order(me, "seek", { x = -20, y = -10 })
  end)

  it("cools off away from a target near the centre", function()
    local me = cool_off(function(stage) stage.other:set { x = 2, y = 0 } end)
    assert_order(me, "flee", { x = 2, y = 0 })
  end)
end)

describe("RunAway", function()
  it("runs straight away at full speed between thinks", function()
    local stage = Stage.in_state("RunAway", { safe_distance = 30 })
    stage.me:set { speed = 6, heading = math.pi }
    stage.world:run(2)
    assert.within(stage.me, { -12, 0 }, 0.01)
  end)

  it("takes a random heading after each flee time, and holds it", function()
    local stage = Stage.in_state("RunAway", { safe_distance = 99 })
    assert.same({ 15, 15 }, { thinks_to_new_goal(stage), thinks_to_new_goal(stage) })
    stage.other:set { x = 39, y = -39 }
    stage.me:set { speed = 6 }
    stage.world:run(1)
    local heading = stage.me:get("heading")
    stage.world:run(1.5)
    assert.near(heading, stage.me:get("heading"), 0.01)
    assert.near(6, pace_of(stage.me), 0.01)
  end)

  it("drops the random heading for a new pursuer, and restarts its timer", function()
    local stage = Stage.in_state("RunAway")
    stage:think(20)
    stage:put(stage.third, 20, -4)
    stage:think()
    assert_order(stage.me, "flee", stage.third)
    assert.equal(15, thinks_to_new_goal(stage))
  end)

  it("runs along a wall", function()
    local stage = Stage.in_state("RunAway")
    stage.me:set { x = 39.9, y = 0, heading = 0, speed = 6 }
    stage.other:set { x = 34, y = -0.5 }
    stage.world:run(1.5)
    assert.is_true(stage.me:get("y") > 7)
  end)

  it("runs along a wall on a random heading too", function()
    local stage = Stage.in_state("RunAway", { safe_distance = 999, flee_time = 10 })
    thinks_to_new_goal(stage)
    local behind = goal_of(stage.me)
    local scale = -39.9 / math.max(math.abs(behind.x), math.abs(behind.y))
    local wall = { x = behind.x * scale, y = behind.y * scale }
    stage.me:set { x = wall.x, y = wall.y, speed = 2 }
    stage.world:run(1)
    assert.near(2, pace_of(stage.me), 0.1)
  end)

  it("keeps its heading when the pursuer stands on it", function()
    local stage = Stage.in_state("RunAway", { reach = 0, reach_growth = 0 })
    stage.other.size = 10
    stage.other:set { x = 0, y = 0 }
    stage.me:set { heading = 1, speed = 6 }
    stage.world:step()
    assert.near(1, stage.me:get("heading"), 1e-5)
  end)

  it("gives no order of its own once it has escaped", function()
    local stage = Stage.in_state("RunAway")
    stage:think(13)
    stage.other:set { x = 20 }
    stage:think()
    assert.in_state(stage.me, "Patrol")
    assert.equal("seek", (stage.me:order()))
  end)
end)
