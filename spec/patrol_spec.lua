local wits = require "wits"
require "wits.assert"

describe("the guard", function()
  local world, guard, player

  local function stage(params)
    world = wits.load("scripts/patrol", { params = params })
    guard, player = world:find("guard"), world:find("player")
    player:set { x = 26, y = 16 }
  end

  local function put_player_ahead(distance)
    local x, y = guard:position()
    player:set { x = x + distance, y = y }
  end

  local function reaches(point)
    return world:run_until(function() return guard:distance(point) < 1.01 end, 5)
  end

  before_each(function() stage() end)

  it("walks its route at 3 m/s, round and round", function()
    world:run(2)
    assert.near(3, math.sqrt(guard:get("vx") ^ 2 + guard:get("vy") ^ 2), 1e-3)
    for _, corner in ipairs { 2, 3, 4, 1, 2, 3 } do
      assert.is_true(reaches(guard.route[corner]))
    end
    assert.in_state(guard, "patrol")
    assert.same({}, guard:history())
  end)

  it("ignores a player just beyond 5 m", function()
    put_player_ahead(5.01)
    world:step()
    assert.in_state(guard, "patrol")
  end)

  it("chases a player at 5 m", function()
    put_player_ahead(5)
    world:step()
    assert.in_state(guard, "chase")
  end)

  it("catches a player who stands still, and does not overshoot", function()
    player:set { x = -3, y = 0 }
    for _ = 1, 120 do
      world:step()
      assert.is_true(guard:get("x") >= -3)
    end
    assert.within(guard, player, 0)
  end)

  it("gives up beyond 5 m, and takes no further step of the chase", function()
    player:set { x = -3, y = 0 }
    world:step(10)
    put_player_ahead(-5.01)
    local x = guard:get("x")
    world:step()
    assert.took(guard, "chase", "patrol")
    assert.is_true(guard:get("x") >= x)
  end)

  it("resumes its route where it broke off", function()
    assert.is_true(reaches(guard.route[2]))
    world:run(1)
    put_player_ahead(4)
    world:run(1)
    assert.in_state(guard, "chase")
    player:set { x = 26, y = 16 }
    world:step()
    assert.same({ "follow", { x = 10, y = 10 } }, { guard:order() })
  end)

  it("keeps chasing up to a larger give-up distance", function()
    stage { give_up = 8 }
    put_player_ahead(5)
    world:step()
    put_player_ahead(7.9)
    world:step()
    assert.in_state(guard, "chase")
    put_player_ahead(8.1)
    world:step()
    assert.in_state(guard, "patrol")
  end)

  it("is outrun by a player on the arrow keys", function()
    put_player_ahead(3)
    world:press("right")
    world:run(3)
    assert.took(guard, "patrol", "chase")
    assert.in_state(guard, "patrol")
  end)

  it("goes back to its route if the player vanishes", function()
    world = wits.load("scripts/patrol", { setup = false })
    player = world:spawn { tags = { "player" }, x = 2 }
    guard = world:spawn { brain = "guard", data = { route = { { 0, 9 } } } }
    world:step()
    player:despawn()
    world:step()
    assert.took(guard, "chase", "patrol")
  end)
end)
