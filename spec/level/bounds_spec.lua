local levels = require "spec.support.levels"

-- The short way round the wall is along the top row.
local ROOMS = {
  ".........",
  "....#....",
  "....#....",
  "....#....",
  "....#....",
  "....#....",
  ".........",
}

local function reaches(world, x, y)
  local walker = world:spawn { x = 2.5, y = 1.5, speed = 4, data = { goal = { x, y } } }
  assert.is_true(walker:go_to(x, y))
  return levels.ticks_to_arrive(world, 0.01, 600) ~= nil
end

describe("bounds on a map", function()
  for rule, case in pairs {
    ["send a body the long way round when the short one leaves them"] = { 1, 7, 1.5 },
    ["close a cell of which they leave too little"] = { 0.8, 7, 1.5 },
    ["may be thinner than a cell"] = { 0.2, 0.2, 0.2 },
  } do
    it(rule, function()
      local top, bottom, y = table.unpack(case)
      assert.is_true(reaches(levels.world(ROOMS, { bounds = { 0, top, 9, bottom } }), 6.5, y))
    end)
  end

  it("let a body reach their far corner, and come back", function()
    local world = levels.world(ROOMS, { bounds = { 0, 0, 7, 4 } })
    assert.is_true(reaches(world, 7, 4))
    assert.is_true(world:agents()[1]:go_to(2.5, 1.5))
  end)

  it("make a goal unreachable until a door opens inside them", function()
    local world = levels.world(ROOMS, { bounds = { 0, 1, 9, 6 } })
    local scout = world:spawn { x = 2.5, y = 1.5 }
    assert.same({ nil, "unreachable" }, { scout:go_to(6.5, 1.5) })
    scout:despawn()
    world:set_wall(4, 3, false)
    assert.is_true(reaches(world, 6.5, 1.5))
  end)

  it("hide nothing, and are no wall", function()
    local world = levels.world(ROOMS, { bounds = { 0, 1, 9, 6 } })
    assert.is_nil(world:raycast(0.5, 0.5, 8.5, 0.5))
    assert.is_false(world:is_wall(0.5, 0.5))
  end)

  it("leave no path when they lie off the map", function()
    for _, bounds in ipairs { { 20, 20, 30, 30 }, { -9, -9, -1, -1 }, { 0, 20, 9, 30 } } do
      local world = levels.world(ROOMS, { bounds = bounds })
      assert.is_nil(world:path(1, 1, 2, 2))
      assert.is_nil(world:spawn { x = 1, y = 1, driven = true }:go_to(2, 2))
    end
  end)

  it("give the paths that walls in their place would, as cells change", function()
    local function is_pillar(column, row) return (column * 7 + row * row * 3) % 5 == 0 end
    for left = 0, 9 do
      local right = 30 - 2 * left
      local function is_out(column, row)
        return column < left or column >= right or row < 2 or row >= 17
      end
      local bounded =
        levels.world(levels.rows(32, 20, is_pillar), { bounds = { left, 2, right, 17 } })
      local walled =
        levels.world(levels.rows(32, 20, function(x, y) return is_pillar(x, y) or is_out(x, y) end))
      for _ = 1, 40 do
        local column, row, solid = walled:random(0, 31), walled:random(0, 19), walled:random(2) == 1
        bounded:set_wall(column, row, solid)
        walled:set_wall(column, row, solid or is_out(column, row))
        local x0, y0 = levels.free_spot(walled)
        local x1, y1 = levels.free_spot(bounded)
        assert.same({ walled:path(x0, y0, x1, y1) }, { bounded:path(x0, y0, x1, y1) })
      end
    end
  end)
end)
