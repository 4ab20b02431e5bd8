local levels = require "spec.support.levels"
local wits = require "wits"
require "wits.assert"

describe("a body among walls", function()
  it("slides along one", function()
    local world = levels.world { "..........", "..........", "##########" }
    local body = world:spawn { x = 0.5, y = 1, speed = 2 }
    body:move(1, 1)
    world:run(3)
    assert.within(body, { 0.5 + 3 * math.sqrt(2), 1.5 }, 0.01)
  end)

  it("starts outside the one that it is put in", function()
    local world = levels.world { "##.", "###" }
    assert.is_false(world:is_wall(world:spawn({ x = 0.5, y = 0.5 }):position()))
    assert.is_false(world:is_wall(world:spawn({ x = -40, y = 9 }):position()))
  end)

  it("is moved out of one that set_wall puts on it", function()
    local world = levels.world { "...", "...", "..." }
    local body = world:spawn { x = 1.5, y = 1.2 }
    world:set_wall(1, 1, true)
    assert.is_false(world:is_wall(body:position()))
    assert.within(body, { 1.5, 0.5 }, 0.5)
  end)

  for _, count in ipairs { 9, 200 } do
    it(
      ("is moved out at once with %d others, as a block is built cell by cell"):format(count),
      function()
        local world = levels.world(levels.rows(7, 7, function() return false end))
        for _ = 0, count do
          world:spawn { x = 3 + world:random(0, 4) / 4, y = 3 + world:random(0, 4) / 4 }
        end
        for cell = 8, 0, -1 do
          world:set_wall(2 + cell % 3, 2 + cell // 3, true)
          for _, body in ipairs(world:agents()) do
            assert.is_false(world:is_wall(body:position()))
          end
        end
      end
    )
  end

  for _, speed in ipairs { 1, 30, 1000, 1e6 } do
    it(("stays on its side of a thin diagonal one at %g m/s"):format(speed), function()
      local world = levels.world(levels.rows(12, 12, function(x, y) return x + y == 11 end))
      for i = 0, 35 do
        local radius, avoid =
          ({ 0, 0.3, 0.5, 1.2 })[i % 4 + 1], ({ false, "push", "steer" })[i % 3 + 1]
        local body = world:spawn { x = 5, y = 5, speed = speed, radius = radius, avoid = avoid }
        if i < 12 then body:seek(9, 9) end
        if i >= 12 then body:move(math.cos(i), math.sin(i)) end
        if i >= 30 then body:wander() end
      end
      for _ = 1, 60 do
        world:step()
        for _, body in ipairs(world:agents()) do
          local x, y = body:position()
          if world:is_wall(x, y) or x + y > 12 then error(("one is at %g, %g"):format(x, y)) end
        end
      end
    end)
  end

  for tick, acceleration in pairs { [1 / 60] = 1e5, [0.5] = 40, [2] = 40 } do
    it(("rounds corners with strong brakes and ticks of %g s"):format(tick), function()
      local rows = levels.rows(9, 9, function(x, y) return x % 2 == 1 and y ~= x % 4 * 2 end)
      local world = levels.world(rows, { tick = tick })
      for i = 1, 20 do
        local body = world:spawn { x = 0.5, y = 0.4 * i, speed = 10 * i, radius = i % 3 / 4 }
        body:set { acceleration = acceleration }
        body.goal = { 8.5, 0.5 }
        body:go_to(body.goal)
      end
      assert.is_number(levels.ticks_to_arrive(world, 0.01, 200))
    end)
  end

  it("does not swing to and fro across an opening", function()
    local rows = levels.rows(7, 12, function(x, y) return y > 1 and x ~= 3 end)
    local world = levels.world(rows, { tick = 0.1 })
    for i = 1, 300 do
      local x, y, acceleration = 7 * world:random(), 2 * world:random(), 2 + i % 8
      local body =
        world:spawn { x = x, y = y, speed = 50, radius = 0.2, acceleration = acceleration }
      body.goal = { 3.5, 11.5 }
      body:go_to(body.goal)
    end
    assert.is_number(levels.ticks_to_arrive(world, 0.01, 150))
  end)

  it("gets through a maze of one-cell corridors, whatever its build", function()
    local world = levels.world {
      ".#.....#.",
      ".#.###.#.",
      ".#...#.#.",
      ".###.#.#.",
      ".....#...",
    }
    for _, body in ipairs {
      { speed = 3 },
      { speed = 5000 },
      { speed = 3, radius = 0 },
      { speed = 6, turn_rate = 3 },
      { speed = 20, acceleration = 6 },
      { speed = 6, turn_rate = 4, acceleration = 10 },
    } do
      body.x, body.y, body.data = 0.5, 0.5, { goal = { 8.5, 0.5 } }
      world:spawn(body):go_to(8.5, 0.5)
    end
    assert.is_number(levels.ticks_to_arrive(world, 0.01, 20 * 60))
  end)
end)

describe("a body within bounds", function()
  it("is moved out of a wall to a free cell inside them, and can walk on", function()
    for _, right in ipairs { 4, 3.5 } do
      local world = levels.world({ "..##..", "..##.." }, { bounds = { 0, 0, right, 2 } })
      for _, x in ipairs { 3.4, 4, 50 } do
        local body = world:spawn { x = x, y = 0.5 }
        assert.same({ 1.5, 0.5 }, { body:position() })
        body:seek(0.5, 1.5)
        world:run(2)
        assert.within(body, { 0.5, 1.5 }, 0)
      end
    end
  end)

  it("is not moved out of a new wall into a strip behind it, where no path leads", function()
    local world = levels.world({ "....", "...." }, { bounds = { 0.75, 0, 4, 1 } })
    local body = world:spawn { x = 1.2, y = 0.9 }
    world:set_wall(1, 0, true)
    assert.same({ 2.5, 0.5 }, { body:position() })
  end)

  for kind, new_world in pairs {
    ["with a map"] = function(options)
      return levels.world(levels.rows(12, 12, function() end), options)
    end,
    ["with no map"] = wits.world,
  } do
    it("finds no way to a point beyond them, " .. kind, function()
      local body = new_world({ bounds = { 0, 0, 5, 5 } }):spawn { x = 1, y = 1 }
      assert.same({ nil, "unreachable" }, { body:go_to(9, 2) })
      assert.is_true(body:go_to(9, 2, { within = 4.5 }))
    end)

    it("gets as near as it can to a waypoint beyond them, and goes on, " .. kind, function()
      local world = new_world { bounds = { 0, 0, 5, 5 } }
      local body = world:spawn { x = 1, y = 1, speed = 4 }
      body:follow({ { 9, 2 }, { 1, 4 } }, { within = 0 })
      assert.is_true(world:run_until(function() return body:distance(5, 2) == 0 end, 2))
      world:run(2)
      assert.within(body, { 1, 4 }, 0)
    end)
  end
end)

describe("steering crowds", function()
  -- Gives a function to call after each tick, and one for the deepest overlap so far.
  local function overlap_meter(diameter)
    local closest = diameter
    local function measure(agents)
      for _, agent in ipairs(agents) do
        local _, distance = agent:nearest(nil, closest)
        closest = distance or closest
      end
    end
    return measure, function() return 1 - closest / diameter end
  end

  it("cross a circle of 250 within 3,000 ticks, overlapping by under 20 %", function()
    local world = wits.world { tick = 0.25 }
    for i = 0, 249 do
      local x, y = 200 * math.cos(i * 2 * math.pi / 250), 200 * math.sin(i * 2 * math.pi / 250)
      local agent = world:spawn { x = x, y = y, radius = 1.5, speed = 1, avoid = "steer" }
      agent.goal = { -x, -y }
      agent:seek(agent.goal)
    end
    local measure, overlap = overlap_meter(3)
    assert.is_number(levels.ticks_to_arrive(world, 1.5, 3000, measure))
    assert.is_true(overlap() < 0.2)
  end)

  for _, scatter in ipairs { 0, 0.3 } do
    for _, order in ipairs { "stop", "seek" } do
      it(
        ("come out of a heap %g m wide under %s, at their speed"):format(scatter, order),
        function()
          local world = wits.world { tick = 1 / 30 }
          for _ = 1, 100 do
            local x, y = scatter * world:random(), scatter * world:random()
            local agent = world:spawn { x = x, y = y, speed = 2, avoid = "steer" }
            if order == "seek" then agent:seek(100, 0) end
          end
          world:run(1)
          assert.equal(100, world:count_within(0, 0, nil, 2.01 + 1.5 * scatter))
          world:run(11)
          local measure, overlap = overlap_meter(1)
          measure(world:agents())
          assert.is_true(overlap() < 0.2)
          if order == "seek" then assert.equal(0, world:count_within(0, 0, nil, 3)) end
        end
      )
    end
  end

  -- Twenty agents on each side of a door swap sides. Gives the ticks taken and the overlap.
  local function swap_sides(door, body)
    local rows = levels.rows(31, 15, function(x, y) return x == 15 and (y < 7 or y >= 7 + door) end)
    local world = levels.world(rows, { tick = 1 / 30 })
    for i = 0, 39 do
      local x, y = 2.5 + i // 2 % 4 * 2, 3.5 + i // 8 * 2
      if i % 2 == 1 then x = 31 - x end
      local agent = world:spawn { x = x, y = y, radius = 0.4, speed = 2, avoid = "steer" }
      agent:set(body)
      agent.goal = { 31 - x, y }
      agent:go_to(agent.goal)
    end
    local measure, overlap = overlap_meter(0.8)
    return levels.ticks_to_arrive(world, 0.5, 90 * 30, measure), overlap()
  end

  for _, door in ipairs { 1, 2 } do
    it(("pass both ways through a door %d m wide"):format(door), function()
      local ticks, overlap = swap_sides(door, {})
      assert.is_number(ticks)
      assert.is_true(overlap < 0.2)
    end)
  end

  it(
    "do not jam in a door when they turn and speed up slowly",
    function() assert.is_number((swap_sides(1, { turn_rate = 5, acceleration = 6 }))) end
  )
end)

describe("a driven body that avoids, with someone in its way,", function()
  local watcher = wits.machine("watcher"):state("on", {
    when = {
      { wits.sense.arrived(), action = function(self) self.answer = "arrived" end },
      { wits.sense.blocked(), action = function(self) self.answer = "blocked" end },
    },
  })

  for _, avoid in ipairs { "push", "steer" } do
    for answer, share in pairs { arrived = 1, blocked = 0 } do
      it(
        ("is %s if moved by %d times its velocity, under %s"):format(answer, share, avoid),
        function()
          local world = wits.world {}
          world:spawn { x = 1.1 }
          local cart = world:spawn { brain = watcher, driven = true, avoid = avoid }
          cart:go_to(4, 0, { within = 0.1 })
          for _ = 1, 600 do
            world:step()
            local x, y = cart:position()
            local vx, vy = cart:velocity()
            cart:set { x = x + share * vx / 60, y = y + share * vy / 60 }
          end
          assert.equal(answer, cart.answer)
        end
      )
    end
  end
end)
