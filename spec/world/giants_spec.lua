local levels = require "spec.support.levels"
local wits = require "wits"

---Small bodies in rows, from x = 0 rightwards and as far above y = 0 as below.
local function crowd(world, options)
  local all = {}
  for i = 0, 899 do
    options.x, options.y = i // 30 * 1.2, i % 30 * 1.2 - 18
    all[i + 1] = world:spawn(options)
  end
  return all
end

describe("a giant among many small bodies", function()
  for _, avoid in ipairs { "push", "steer" } do
    it("is not walked into by those who " .. avoid, function()
      local world = wits.world()
      local giant = world:spawn { x = -101, radius = 100 }
      local walkers = crowd(world, { avoid = avoid, speed = 3 })
      for _, walker in ipairs(walkers) do
        walker:move(-1, 0)
      end
      world:run(1)
      for _, walker in ipairs(walkers) do
        assert.is_true(walker:distance(giant) > 100)
      end
    end)
  end

  it("is touched on the very tick, by bodies that slept on their way to it", function()
    local world = wits.world()
    local giants = {}
    for i = 1, 100 do
      giants[i] = world:spawn { x = -30, y = i * 100, radius = 2 + i / 4, tags = { "rock" } }
    end
    world:spawn { y = -100, tags = { "rock" } }
    local watcher, walkers = levels.watching(wits.sense.touching("rock")), {}
    for i = 1, 100 do
      walkers[i] = world:spawn { x = 0.013, y = i * 100, speed = 12, brain = watcher }
      walkers[i]:move(-1, 0)
    end
    for _ = 1, 145 do
      local touching = {}
      for i, walker in ipairs(walkers) do
        touching[i] = walker:distance(giants[i]) <= 2.5 + i / 4
      end
      world:step()
      for i, walker in ipairs(walkers) do
        assert(touching[i] == walker:in_state("yes"), i)
      end
    end
    assert.is_true(walkers[1]:in_state("yes"))
  end)

  it("is touched as it grows, shrinks and goes", function()
    local world = wits.world()
    local giant = world:spawn { x = -100, radius = 50, tags = { "rock" } }
    local watcher = levels.watching(wits.sense.touching("rock"))
    local front = crowd(world, { brain = watcher, tags = { "rock" } })[16]
    local function found_after_a_while()
      world:step()
      local first = front:in_state("yes")
      world:step(3)
      assert.equal(first, front:in_state("yes"))
      return first and front.found
    end
    assert.is_false(found_after_a_while())
    giant:set { radius = 99.6 }
    assert.equal(giant, found_after_a_while())
    giant:set { radius = 99 }
    assert.is_false(found_after_a_while())
    giant:set { x = -99 }
    assert.equal(giant, found_after_a_while())
    giant:despawn()
    world:spawn { x = -99, tags = { "rock" } }
    assert.is_false(found_after_a_while())
  end)

  it("changes nothing for them from afar", function()
    local function outcome(radius)
      local world = wits.world()
      world:spawn { x = -5000, radius = radius }
      local walkers = crowd(world, { avoid = "steer" })
      for _, walker in ipairs(walkers) do
        walker:seek(10, 0)
      end
      world:step(20)
      return { walkers[400]:position() }
    end
    assert.same(outcome(0.5), outcome(100))
  end)
end)
