local wits = require "wits"

describe("a body that is not solid", function()
  -- Where six walkers are in each tick as they cross, with or without things strewn in their way.
  local function crossing(avoid, strewn)
    local world, walkers, track = wits.world {}, {}, {}
    for i = 1, 6 do
      walkers[i] = world:spawn { x = i % 2 * 8, y = i / 3, speed = 3, avoid = avoid }
      walkers[i]:seek(8 - i % 2 * 8, i / 3)
    end
    for tick = 1, 150 do
      if strewn then
        local settings = { x = tick / 20, y = tick % 3, radius = tick == 9 and 6 or 0.5 }
        local thing = world:spawn(settings)
        thing:set { solid = false }
        if tick % 7 == 0 then thing:despawn() end
      end
      world:step()
      for _, walker in ipairs(walkers) do
        track[#track + 1] = walker:get "x"
      end
    end
    return track
  end

  for _, avoid in ipairs { "push", "steer" } do
    it("makes no difference to those who " .. avoid, function()
      local clear, strewn = crossing(avoid, false), crossing(avoid, true)
      for i = 1, #clear do
        assert(math.abs(clear[i] - strewn[i]) < 0.01, i)
      end
    end)

    it("can be stood on by one who seeks it and must " .. avoid, function()
      local world = wits.world {}
      local bed, sleeper = world:spawn { x = 3, solid = false }, world:spawn { avoid = avoid }
      sleeper:seek(bed, { within = 0.1 })
      world:run(4)
      assert.is_true(sleeper:distance(bed) <= 0.11)
    end)
  end

  it("is found by queries", function()
    local world = wits.world {}
    local coin = world:spawn { x = 1, solid = false, tags = { "coin" } }
    assert.equal(coin, (world:spawn {}:nearest("coin", 2)))
    assert.is_false(coin:get "solid")
  end)

  it("leaves a field of that name to the script", function()
    local crate = wits.world {}:spawn { data = { solid = "oak" } }
    assert.equal("oak", crate.solid)
    crate.solid = nil
    crate.solid = false
    assert.is_true(crate:get "solid")
  end)

  it("counts in the hash", function()
    local world = wits.world {}
    local ghost = world:spawn {}
    local before = world:hash()
    ghost:set { solid = false }
    assert.are_not.equal(before, world:hash())
  end)
end)
