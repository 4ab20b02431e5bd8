local folder = require "spec.support.folder"
local wits = require "wits"

describe("a driven body", function()
  -- The sideways speed of a pursuer after five ticks, in which `drive` moves its quarry.
  local function lead(drive)
    local world = wits.world {}
    local quarry, hunter = world:spawn { driven = true }, world:spawn { y = -100, speed = 5 }
    hunter:pursue(quarry)
    for tick = 1, 5 do
      drive(quarry, tick)
      world:step()
    end
    return (hunter:velocity())
  end

  it("is led by a pursuer as its positions imply", function()
    assert.near(3, lead(function(quarry, tick) quarry:set { x = tick / 20 } end), 0.02)
    assert.near(3, lead(function(quarry, tick) quarry:set { x = tick // 2 / 10 } end), 0.02)
    assert.near(0, lead(function(quarry) quarry:set { x = 0.05 } end), 0.02)
  end)

  it("is led by the velocity that its host sets", function()
    assert.near(-2, lead(function(quarry, tick) quarry:set { x = tick / 20, vx = -2 } end), 0.02)
    assert.near(0, lead(function(quarry, tick) quarry:set { x = tick / 20, vx = 0 } end), 0.02)
  end)

  it("is avoided as early as any other by one who steers", function()
    local function closest(driven)
      local world, least = wits.world {}, math.huge
      local cart = world:spawn { x = -12, y = 0.1, speed = 6, driven = driven }
      local walker = world:spawn { speed = 1.5, avoid = "steer" }
      walker:seek(-20, 0)
      if not driven then cart:move(1, 0) end
      for tick = 0, 150 do
        if driven then cart:set { x = -12 + tick / 10 } end
        world:step()
        least = math.min(least, walker:distance(cart))
      end
      return least
    end
    assert.near(closest(false), closest(true), 0.05)
  end)

  it("comes to rest under a host that moves it by the velocity that it reads", function()
    local world = wits.world {}
    local body = world:spawn { driven = true, speed = 6 }
    local function frames(count)
      for _ = 1, count do
        world:step()
        body:set { x = body:get "x" + body:velocity() / 60 }
      end
    end
    body:move(1, 0)
    frames(10)
    body:stop()
    body:set { x = body:get "x" + 2 }
    frames(10)
    assert.near(3, body:get "x", 1e-4)
  end)

  describe("whose centre is in a wall", function()
    local scratch = folder()
    local world, stray

    before_each(function()
      local rows = "..@@..\n..@@..\n......\n"
      world = wits.world {
        map = scratch:write("pier.map", "type octile\nheight 3\nwidth 6\nmap\n" .. rows),
      }
      stray = world:spawn { x = 2.1, y = 0.5, radius = 0.3, driven = true, tags = { "stray" } }
    end)

    it("sees and is seen from the nearer side only", function()
      local watcher = wits.machine "watcher"
      watcher:state("look", { when = { { wits.sense.sees("stray", 9), to = "saw" } } })
      watcher:state("saw", {})
      local near = world:spawn { brain = watcher, x = 0.5, y = 0.5 }
      local far = world:spawn { brain = watcher, x = 5.5, y = 0.5 }
      world:step()
      assert.same({ "saw", "look" }, { near:state(), far:state() })
      assert.same({ true, false }, { stray:can_see(near), stray:can_see(far) })
    end)

    it("finds its way", function()
      assert.is_true(stray:go_to(5.5, 0.5))
      for _ = 1, 600 do
        world:step()
        local x, y = stray:position()
        local vx, vy = stray:velocity()
        stray:set { x = x + vx / 60, y = y + vy / 60 }
      end
      assert.near(0, stray:distance(5.5, 0.5), 0.51)
    end)

    it("can be gone to", function()
      local guard = world:spawn { x = 5.5, y = 0.5, speed = 4 }
      assert.is_true(guard:go_to(stray, { within = 1 }))
      world:run(3)
      assert.is_true(guard:distance(stray) < 1.2)
    end)
  end)
end)

describe("a driven body whose host gives it momentum", function()
  local walker = wits.machine "walker"
  walker:state("going", { when = { { wits.sense.arrived(), to = "there" } } })
  walker:state "there"

  local function seconds_to_arrive(grip, give_order)
    local world, dt = wits.world(), 1 / 60
    local agent = world:spawn { brain = walker, driven = true, speed = 3.4, radius = 0.35 }
    local x, y, vx, vy = 0, 0, 0, 2
    give_order(agent)
    while agent:state() == "going" and world:ticks() < 1800 do
      world:step()
      local wanted_x, wanted_y = agent:velocity()
      local change = math.sqrt((wanted_x - vx) ^ 2 + (wanted_y - vy) ^ 2)
      local share = math.min(1, grip * dt / change)
      vx, vy = vx + (wanted_x - vx) * share, vy + (wanted_y - vy) * share
      x, y = x + vx * dt, y + vy * dt
      agent:set { x = x, y = y }
    end
    assert.is_true(agent:distance(6, 1) < 0.5)
    return world:ticks() * dt
  end

  it("arrives as it first runs over its goal, and passes waypoints likewise", function()
    local route = { { 3, -1 }, { 6, 1 } }
    for _, grip in ipairs { 6, 25, 100 } do
      assert.is_true(seconds_to_arrive(grip, function(agent) agent:go_to(6, 1) end) < 2.5)
      local function follow(agent) agent:follow(route, { within = 0 }) end
      assert.is_true(seconds_to_arrive(grip, follow) < 3.5)
    end
  end)
end)
