local Stage = require "spec.crowd.stage"

describe("a crowd leader's sight", function()
  local function sees(stage, kind, leader)
    return stage.world:require("sight")[kind](leader or stage.me)
  end

  local BLIND = 0
  for tier, ranges in pairs {
    Bottom = { threat = BLIND, food = BLIND, prey = BLIND },
    Lower = { threat = 8, food = BLIND, prey = BLIND },
    MiddleNoKill = { threat = 8, food = 6, prey = BLIND },
    Middle = { threat = 8, food = 6, prey = 7 },
    Senior = { threat = 8, food = 10, prey = 10 },
  } do
    it("has the ranges of " .. tier .. ", and without one misses what it stands on", function()
      local stage = Stage.waiting(tier)
      stage.other.size, stage.third.size = 12, 8
      local things = { threat = stage.other, prey = stage.third, food = stage:add_food(0) }
      for kind, thing in pairs(things) do
        thing:set { x = ranges[kind], y = 0 }
        assert.equal(ranges[kind] ~= BLIND and thing or nil, sees(stage, kind))
        thing:set { x = ranges[kind] + 0.01 }
        assert.is_nil(sees(stage, kind))
      end
    end)
  end

  it("takes in every other leader, whichever of the two comes first", function()
    local stage = Stage.waiting("Senior", { rivals = "Senior Senior Senior", autoplay = true })
    for _, large in ipairs(stage.data.leaders) do
      for _, small in ipairs(stage.data.leaders) do
        for index, leader in ipairs(stage.data.leaders) do
          stage:put(leader, 10, 15 * index - 38, 38)
        end
        stage:put(large, 20, 0)
        stage:put(small, 5, 5)
        assert.equal(large ~= small and small or nil, sees(stage, "prey", large))
        assert.equal(large ~= small and large or nil, sees(stage, "threat", small))
      end
    end
  end)

  it("follows sizes as they change, and ignores those inside the margin", function()
    local stage = Stage.waiting("Senior")
    local other = stage.other
    for size, expected in pairs {
      [8] = { prey = other },
      [9] = {},
      [11] = {},
      [12] = { threat = other },
    } do
      stage:put(other, size, 5)
      assert.same(expected, { threat = sees(stage, "threat"), prey = sees(stage, "prey") })
    end
  end)

  it("lets a nearer rival replace one that has drawn away", function()
    local stage = Stage.waiting("Senior")
    stage:put(stage.other, 20, 3)
    stage:put(stage.third, 20, -5)
    assert.equal(stage.other, sees(stage, "threat"))
    stage.other:set { x = 7 }
    assert.equal(stage.third, sees(stage, "threat"))
  end)

  it(
    "forgets the dead, sees the revived as they now are, and starts afresh at a restart",
    function()
      local stage = Stage.in_state("Attack")
      stage:devour(stage.other)
      assert.is_nil(sees(stage, "prey"))
      stage.world:run(3)
      stage:put(stage.other, 20, 5)
      assert.same(
        { threat = stage.other },
        { threat = sees(stage, "threat"), prey = sees(stage, "prey") }
      )
      stage:tap("r")
      assert.is_nil(sees(stage, "threat"))
    end
  )
end)
