local levels = require "spec.support.levels"
local wits = require "wits"
require "wits.assert"

local PILLAR = { ".......", ".......", "...#...", ".......", "......." }
local DIAGONAL = { "...#", "..#.", ".#..", "#..." }

describe("raycast", function()
  it("gives the point where the first wall begins, from any side", function()
    local world = levels.world(PILLAR)
    assert.same({ 3, 2.5 }, { world:raycast(0.5, 2.5, 6.5, 2.5) })
    assert.same({ 4, 2.5 }, { world:raycast(6.5, 2.5, 0.5, 2.5) })
    assert.same({ 3.5, 2 }, { world:raycast(3.5, 0.5, 3.5, 4.5) })
    assert.same({ 3, 2.25 }, { world:raycast(1, 1.25, 5, 3.25) })
  end)

  it("gives nil for a ray that misses, stops short, grazes or has no length", function()
    local world = levels.world(PILLAR)
    assert.is_nil(world:raycast(0.5, 1.5, 6.5, 1.5))
    assert.is_nil(world:raycast(0.5, 2.5, 2.9, 2.5))
    assert.is_nil(world:raycast(0.5, 2, 6.5, 2))
    assert.is_nil(world:raycast(1.5, 3.5, 4.5, 0.5))
    assert.is_nil(world:raycast(1.5, 1.5, 1.5, 1.5))
  end)

  it("ends at the edge of the map, and at once in a wall or outside", function()
    local world = levels.world(PILLAR)
    assert.same({ 7, 0.5 }, { world:raycast(0.5, 0.5, 1e6, 0.5) })
    assert.same({ 3.5, 2.5 }, { world:raycast(3.5, 2.5, 0.5, 0.5) })
    assert.same({ -2, 1 }, { world:raycast(-2, 1, 2, 1) })
  end)

  it("meets nothing without a map", function()
    local world = wits.world()
    assert.is_nil(world:raycast(0, 0, 100, 100))
    assert.is_false(world:is_wall(3, 3))
  end)
end)

describe("can_see", function()
  it("takes an agent or a point, and minds only walls", function()
    local world = levels.world(PILLAR)
    local guard = world:spawn { x = 0.5, y = 2.5, heading = math.pi }
    world:spawn { x = 1.5, y = 2.5 }
    assert.is_true(guard:can_see(world:spawn { x = 2.5, y = 2.5 }))
    assert.is_false(guard:can_see(world:spawn { x = 6.5, y = 2.5 }))
    assert.is_true(guard:can_see(6.5, 0.5))
    assert.is_false(guard:can_see { x = 3.5, y = 2.5 })
  end)

  it("never peeks through a diagonal wall", function()
    local world = levels.world(DIAGONAL)
    local spots = { { 0.5, 0.5 }, { 1.5, 1.5 }, { 0.5, 2.5 }, { 2.5, 0.5 }, { 1, 1 }, { 1, 2 } }
    for _, here in ipairs(spots) do
      local guard = world:spawn { x = here[1], y = here[2], radius = 0 }
      for _, there in ipairs(spots) do
        assert.is_true(guard:can_see(there))
        assert.is_false(guard:can_see(4 - there[1], 4 - there[2]))
      end
    end
  end)

  it("follows set_wall at once", function()
    local world = levels.world(PILLAR)
    local guard = world:spawn { x = 0.5, y = 2.5 }
    world:set_wall(3.9, 2.1, false)
    assert.is_true(guard:can_see(6.5, 2.5))
    world:set_wall(5, 2, true)
    assert.is_false(guard:can_see(6.5, 2.5))
  end)
end)

describe("sense.sees", function()
  local function guard_in(world, body)
    body.brain = levels.watching(wits.sense.sees("thief", 6, math.rad(90)))
    return world:spawn(body)
  end

  it("takes fov as the full angle, also across the turn from π to -π", function()
    for degrees, state in pairs { [-46] = "no", [-44] = "yes", [44] = "yes", [46] = "no" } do
      local world, bearing = wits.world(), math.pi + math.rad(degrees)
      local guard = guard_in(world, { heading = math.pi })
      world:spawn { tags = { "thief" }, x = 4 * math.cos(bearing), y = 4 * math.sin(bearing) }
      world:step()
      assert.in_state(guard, state)
    end
  end)

  it("finds the nearest that is neither hidden nor behind", function()
    local world = levels.world(PILLAR)
    local guard = guard_in(world, { x = 1.5, y = 2.5 })
    world:spawn { tags = { "thief" }, x = 0.5, y = 2.5 }
    world:spawn { tags = { "thief" }, x = 4.5, y = 2.5 }
    local exposed = world:spawn { tags = { "thief" }, x = 5.5, y = 0.5 }
    world:step()
    assert.equal(exposed, guard.found)
  end)

  it("notices a wall that goes or comes while nobody moves", function()
    local world = levels.world(PILLAR)
    local guard = guard_in(world, { x = 1.5, y = 2.5 })
    world:spawn { tags = { "thief" }, x = 5.5, y = 2.5 }
    for _, solid in ipairs { true, false, true } do
      world:set_wall(3, 2, solid)
      world:step()
      assert.in_state(guard, solid and "no" or "yes")
      world:run(1)
    end
  end)

  it("turns with face", function()
    local world = wits.world()
    local guard = guard_in(world, { turn_rate = math.pi })
    local thief = world:spawn { tags = { "thief" }, x = -3, y = 0.1 }
    guard:face(thief)
    world:run(0.7)
    assert.in_state(guard, "no")
    world:run(0.1)
    assert.in_state(guard, "yes")
  end)

  it("does not peek through a diagonal wall", function()
    local world = levels.world(DIAGONAL)
    local guard = guard_in(world, { x = 1.5, y = 1.5, heading = math.pi / 4 })
    world:spawn { tags = { "thief" }, x = 2.5, y = 2.5 }
    world:step()
    assert.in_state(guard, "no")
  end)
end)
