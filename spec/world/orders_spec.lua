local levels = require "spec.support.levels"
local solo = require "spec.support.solo"
local wits = require "wits"
require "wits.assert"

describe("a fast body with little acceleration", function()
  it("does not orbit a waypoint", function()
    local world, route = wits.world {}, { { 10, 0 }, { 10, 10 }, { 3, 7 }, { 0, 15 } }
    for _, speed in ipairs { 6, 50, 3000 } do
      for _, within in ipairs { 0, 0.1, 1 } do
        world:spawn({ speed = speed, acceleration = 1 }):follow(route, { within = within })
      end
    end
    world:run(90)
    assert.equal(9, world:count_within(0, 15, nil, 1))
  end)
end)

describe("an order", function()
  local world, agent

  before_each(function()
    world = wits.world()
    agent = world:spawn { speed = 2 }
  end)

  local function assert_at(x, y, mover) assert.within(mover or agent, { x, y }, 1e-3) end

  it("takes a target as x, y or as either kind of point, which it copies", function()
    local point = { x = 3, y = 4 }
    for _, target in ipairs { { 3, 4 }, { { 3, 4 } }, { point } } do
      agent:stop()
      agent:seek(table.unpack(target))
      assert.same({ "seek", { x = 3, y = 4 } }, { agent:order() })
    end
    point.x = 100
    world:run(1)
    assert_at(1.2, 1.6)
    world:run(5)
    assert.same({ 3, 4, 0, 0 }, { agent:get "x", agent:get "y", agent:velocity() })
  end)

  it("tracks an agent, and stops at `within`", function()
    local other = world:spawn { x = 5 }
    agent:seek(other, { within = 1 })
    other:set { x = 0, y = 5 }
    world:run(5)
    assert_at(0, 4)
    assert.same({ "seek", other }, { agent:order() })
    agent:seek(0, 0, { within = 3 })
    world:run(5)
    assert_at(0, 3)
  end)

  it("reports its kind", function()
    local other = world:spawn { x = 5 }
    assert.equal("stop", agent:order())
    for kind, arguments in pairs {
      pursue = { other },
      evade = { other },
      flee = { 1, 1 },
      go_to = { other },
      follow = { { { 5, 5 } } },
      move = { 1, 0 },
      wander = {},
      flock = { "bird", 3 },
      stop = {},
    } do
      agent[kind](agent, table.unpack(arguments))
      assert.equal(kind, (agent:order()))
    end
  end)

  it("stands across states", function()
    local bob, own = solo { { "a", { enter = function(self) self:move(0, 1) end } }, { "b" } }
    bob:switch("b")
    own:run(2)
    assert_at(0, 2, bob)
  end)

  for _, kind in ipairs { "seek", "pursue", "go_to", "flee", "evade" } do
    it("to " .. kind .. " a despawned agent stops the mover", function()
      local other = world:spawn { x = 5 }
      agent[kind](agent, other)
      other:despawn()
      world:spawn { x = -5 }
      assert.equal("stop", agent:order())
      world:run(1)
      agent:move(1, 0)
      agent[kind](agent, other)
      world:run(1)
      assert_at(0, 0)
    end)
  end

  it("to move is clamped to length 1, and scaled by the speed", function()
    agent:move(30, 40)
    world:run(1)
    assert_at(1.2, 1.6)
    agent:move(-0.5, 0)
    world:run(1)
    assert_at(0.2, 1.6)
  end)

  it("to flee leads straight away", function()
    agent:flee(0, 1)
    world:run(1)
    assert_at(0, -2)
  end)

  it("turns the body at its turn rate", function()
    agent:set { turn_rate = 1 }
    agent:move(0, 1)
    world:run(0.5)
    assert.near(0.5, agent:get("heading"), 1e-4)
    local vx, vy = agent:velocity()
    assert.near(0.5, math.atan(vy, vx), 1e-4)
  end)

  it("goes on under `face`, which only looks", function()
    agent:move(1, 0)
    agent:face(math.pi / 2)
    world:run(1)
    assert_at(2, 0)
    assert.near(math.pi / 2, agent:get("heading"), 1e-6)
    agent:face(2, -1e5)
    world:step()
    assert.near(-math.pi / 2, agent:get("heading"), 1e-3)
    agent:face()
    world:step()
    assert.near(0, agent:get("heading"), 1e-6)
  end)

  it("slides along the bounds", function()
    world = wits.world { bounds = { -1, -10, 1, 10 } }
    agent = world:spawn { speed = 5 }
    agent:move(3, 4)
    world:run(1)
    assert_at(1, 4)
  end)

  it("to follow resumes where it broke off, given equal points", function()
    local function route() return { { 4, 0 }, { x = 4, y = 4 }, { 0, 4 } } end
    agent:follow(route(), { within = 0 })
    world:run(3)
    assert_at(4, 2)
    agent:seek(4, -2)
    world:run(3)
    agent:follow(route(), { within = 0 })
    world:run(2.5)
    assert_at(4, 3)
    world:run(5)
    assert_at(0, 4)
  end)

  it("changes nothing when it is repeated", function()
    local hashes = {}
    for position, repeats in ipairs { true, false } do
      world = wits.world()
      local walker, drifter = world:spawn { turn_rate = 3 }, world:spawn {}
      for tick = 1, 400 do
        if repeats or tick == 1 then
          walker:follow({ { 2, 0 }, { 2, 3 } }, { loop = true })
          drifter:wander()
        end
        world:step()
      end
      hashes[position] = world:hash()
    end
    assert.equal(hashes[1], hashes[2])
  end)

  it("gives a driven agent a velocity, and does not move it", function()
    agent:set { driven = true }
    agent:seek(0, 9)
    world:step(5)
    assert_at(0, 0)
    assert.near(2, agent:get("vy"), 1e-4)
  end)

  describe("on a map", function()
    before_each(function()
      world = levels.world { "..#..", "..#..", "....." }
      agent = world:spawn { x = 0.5, y = 0.5, speed = 2 }
    end)

    it("to go_to leads round walls, which block sight", function()
      assert.is_false(agent:can_see(4.5, 0.5))
      assert.is_true(agent:can_see(0.5, 2.5))
      assert.same({ 2, 0.5 }, { world:raycast(0.5, 0.5, 4.5, 0.5) })
      assert.is_true(agent:go_to(4.5, 0.5))
      world:run(5)
      assert_at(4.5, 0.5)
    end)

    it("to go_to stops, and says why, when there is no way", function()
      agent:move(0, 1)
      world:set_wall(2.5, 2.5, true)
      assert.is_true(world:is_wall(2, 2))
      assert.same({ nil, "unreachable" }, { agent:go_to(4.5, 0.5) })
      assert.same({ nil, "unreachable" }, { world:path(0.5, 0.5, 4.5, 0.5) })
      world:run(1)
      assert_at(0.5, 0.5)
    end)
  end)
end)
