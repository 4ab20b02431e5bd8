local solo = require "spec.support.solo"
local wits = require "wits"

describe("a world's clock", function()
  it("steps by ticks, and runs for seconds rounded up", function()
    local world = wits.world()
    assert.same({ 0, 0, {}, {} }, { world:ticks(), world:time(), world.params, world.data })
    world:step()
    world:step(0)
    world:step(59)
    assert.same({ 60, 1 }, { world:ticks(), world:time() })
    world:run(0.1)
    world:run(0.001)
    assert.equal(67, world:ticks())
  end)

  it("takes another tick length, and does not drift", function()
    local world = wits.world { tick = 0.1 }
    world:run(1000)
    assert.same({ 10000, 1000 }, { world:ticks(), world:time() })
  end)

  it("runs until something holds, or the time is up", function()
    local world = wits.world()
    local function at_ten() return world:ticks() == 10 end
    assert.same({ true, 10 }, { world:run_until(at_ten, 1), world:ticks() })
    assert.same({ true, 10 }, { world:run_until(at_ten, 1), world:ticks() })
    assert.same({ false, 70 }, { world:run_until(function() end, 1), world:ticks() })
  end)

  it("stops a run after the tick that calls finish", function()
    local function stay(self)
      if self.world:ticks() == 5 then self.world:finish() end
    end
    local _, world = solo { { "a", { stay = stay } } }
    world:run(10)
    assert.equal(5, world:ticks())
  end)
end)

describe("a world's random stream", function()
  local function draws(seed)
    local world = wits.world { seed = seed }
    return { world:random(), world:random(1000), world:random(math.mininteger, math.maxinteger) }
  end

  it("follows the seed, which is 1 by default", function()
    assert.same(draws(1), draws(nil))
    assert.are_not.same(draws(1), draws(2))
  end)

  it("has the ranges of math.random", function()
    local world, up_to, between = wits.world(), {}, {}
    for _ = 1, 200 do
      assert.equal(0, world:random() // 1)
      up_to[world:random(3)], between[world:random(-1, 0)] = true, true
    end
    assert.same({ { true, true, true }, { [-1] = true, [0] = true } }, { up_to, between })
  end)
end)
