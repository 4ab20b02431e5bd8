local folder = require "spec.support.folder"
local levels = require "spec.support.levels"
local maps = require "spec.support.maps"
local refuses = require "spec.support.refuses"
local wits = require "wits"
require "wits.assert"

-- Two rooms, with a door at (4, 1) and another at (4, 5).
local ROOMS = {
  "....#....",
  ".........",
  "....#....",
  "....#....",
  "....#....",
  ".........",
  "....#....",
}

local function reaches(world, agent, goal, seconds)
  return world:run_until(function() return agent:distance(goal) < 0.01 end, seconds)
end

local TERRAIN = { mud = { cost = 5 }, road = { cost = 0.25 }, gate = { cost = false } }

local function rooms_with(near_door, far_door)
  local world = levels.world(ROOMS, { terrain = TERRAIN })
  world:set_terrain(4, 1, near_door)
  world:set_terrain(4, 5, far_door)
  return world
end

describe("the options of world:path", function()
  it("give a body its own costs", function()
    local world = rooms_with("mud", "gate")
    local function across(costs) return { select(2, world:path(3, 1, 5, 1, { costs = costs })) } end
    assert.same({ 2, 6 }, across())
    assert.same({ 10, 10 }, across { mud = 20, gate = 1 })
    assert.same({ "unreachable" }, across { mud = false })
  end)

  it("keep a wide body out of a narrow door", function()
    local world = levels.world(ROOMS)
    assert.is_nil(world:path(2, 2, 7, 2, { radius = 0.51 }))
    world:set_wall(4, 2, false)
    local points = world:path(2, 2, 7, 2, { radius = 1 })
    assert.same({ { x = 2, y = 2 }, { x = 7, y = 2 } }, points)
    assert.is_nil(world:path(2, 2, 7, 2, { radius = 1.01 }))
  end)

  it("let a path stop short", function()
    local points = rooms_with("gate", "gate"):path(0, 3, 8.5, 3.5, { partial = true })
    assert.same({ x = 3.5, y = 3.5 }, points[#points])
  end)

  it("are checked", function()
    local world = rooms_with()
    refuses("unknown key 'radios'", function() world:path(0, 0, 1, 1, { radios = 1 }) end)
    refuses("radius", function() world:path(0, 0, 1, 1, { radius = -1 }) end)
    refuses("partial", function() world:path(0, 0, 1, 1, { partial = 1 }) end)
    refuses("mudd", function() world:path(0, 0, 1, 1, { costs = { mudd = 1 } }) end)
  end)
end)

describe("world:distances", function()
  it("gives the cost of each cell in range, as it was when asked", function()
    local world = rooms_with("mud", "gate")
    local field = world:distances(3.5, 1.5, 7)
    world:set_wall(4, 1, true)
    assert.same(
      { 0, 3, 6, 7 },
      { field:at(3, 1), field:at(4, 1), field:at(5, 1), field:at(6.9, 1) }
    )
    assert.same({}, { field:at(7, 1), field:at(4, 2), field:at(4, 5), field:at(-50, 9e5) })
    assert.equal(10, world:distances(3, 1, math.huge, { costs = { gate = 1 } }):at(5, 1))
  end)

  it("follows links, and minds a radius", function()
    local world = rooms_with()
    assert.is_nil(world:distances(2, 2, 50, { radius = 0.8 }):at(7, 2))
    world:link({ 1.5, 1.5 }, { 7.5, 5.5 }, { length = 0, one_way = true })
    assert.equal(1, world:distances(1, 1, 1):at(8, 5))
    assert.is_nil(world:distances(7, 5, 1):at(1, 1))
  end)

  it("is empty from inside a wall, and straight without a map", function()
    assert.is_nil(rooms_with():distances(4, 0, 9):at(3, 0))
    local field = wits.world():distances(0, 0, 5)
    assert.same({ 5 }, { field:at(3, 4), field:at(4, 4) })
  end)

  it("counts in the hash by what it holds", function()
    local function hash_with(range)
      local world = rooms_with()
      world.data.field = world:distances(0, 0, range)
      return world:hash()
    end
    assert.equal(hash_with(3), hash_with(3))
    assert.not_equal(hash_with(3), hash_with(4))
  end)

  it("refuses a bad range, and a call with a dot", function()
    local world = rooms_with()
    refuses("range", function() world:distances(0, 0) end)
    refuses("range", function() world:distances(0, 0, 0 / 0) end)
    refuses("colon", function() world:distances(0, 0, 1).at(0, 0) end)
  end)
end)

describe("world:path", function()
  it("runs between cell centres, with diagonals of √2", function()
    local points, length = levels.world(ROOMS):path(0.1, 0.9, 3.2, 3.7)
    assert.same({ { x = 0.5, y = 0.5 }, { x = 3.5, y = 3.5 } }, points)
    assert.near(3 * math.sqrt(2), length, 1e-6)
  end)

  it("cuts no corner", function()
    assert.equal(4, select(2, levels.world(ROOMS):path(3.5, 2.5, 5.5, 2.5)))
    assert.same({ nil, "unreachable" }, { levels.world({ ".#", "#." }):path(0, 0, 1, 1) })
  end)

  it(
    "has one point and no length within a cell",
    function()
      assert.same(
        { { { x = 1.5, y = 1.5 } }, 0, 0 },
        { levels.world(ROOMS):path(1.1, 1.1, 1.9, 1.9) }
      )
    end
  )

  it("gives a reason for an end in a wall or off the map", function()
    local world = levels.world(ROOMS)
    assert.same({ nil, "unreachable" }, { world:path(0, 0, 4, 0) })
    assert.same({ nil, "unreachable" }, { world:path(4, 0, 0, 0) })
    assert.same({ nil, "unreachable" }, { world:path(0, 0, -1, 50) })
  end)

  it("follows set_wall", function()
    local world = levels.world(ROOMS)
    world:set_wall(4, 1, true)
    assert.equal(10, select(2, world:path(3, 1, 5, 1)))
    world:set_wall(4, 5, true)
    assert.is_nil(world:path(3, 1, 5, 1))
    world:set_wall(4, 1, false)
    assert.equal(2, select(2, world:path(3, 1, 5, 1)))
  end)

  it(
    "is a straight line without a map",
    function()
      assert.same(
        { { { x = 0, y = 0 }, { x = 3, y = 4 } }, 5, 5 },
        { wits.world():path(0, 0, 3, 4) }
      )
    end
  )
end)

describe("go_to", function()
  local world, walker
  before_each(function()
    world = levels.world(ROOMS)
    walker = world:spawn { x = 0.5, y = 2.5, speed = 2 }
  end)

  it("goes round walls, by a way shorter than the path", function()
    local _, length = world:path(0.5, 2.5, 8.5, 2.5)
    assert.is_true(walker:go_to(8.5, 2.5))
    assert.is_true(reaches(world, walker, { 8.5, 2.5 }, length / 2 - 0.1))
  end)

  it("may be given on every tick", function()
    for _ = 1, 5 * 60 do
      walker:go_to(8.5, 2.5)
      world:step()
    end
    assert.within(walker, { 8.5, 2.5 }, 0.01)
  end)

  it("takes the other door when its own is shut", function()
    walker:go_to(8.5, 2.5)
    world:run(1)
    world:set_wall(4, 1, true)
    assert.is_true(reaches(world, walker, { 8.5, 2.5 }, 7))
  end)

  it("takes a short cut that opens", function()
    world:set_wall(4, 1, true)
    walker:go_to(8.5, 1.5)
    world:run(0.2)
    world:set_wall(4, 1, false)
    assert.is_true(reaches(world, walker, { 8.5, 1.5 }, 4.3))
  end)

  it("stops and gives a reason when there is no way", function()
    walker:move(0, 1)
    world:set_wall(4, 1, true)
    world:set_wall(4, 5, true)
    for _, goal in ipairs { { 8.5, 2.5 }, { 4.5, 3.5 }, { -3, 2 } } do
      assert.same({ nil, "unreachable" }, { walker:go_to(goal) })
      assert.equal("stop", walker:order())
    end
  end)

  it("is blocked while every door is shut, and then goes on", function()
    local brain = levels.watching(wits.sense.blocked())
    local guard = world:spawn { x = 0.5, y = 2.5, speed = 2, brain = brain }
    guard:go_to(8.5, 2.5)
    world:set_wall(4, 1, true)
    world:set_wall(4, 5, true)
    world:run(1)
    assert.in_state(guard, "yes")
    world:set_wall(4, 5, false)
    assert.is_true(reaches(world, guard, { 8.5, 2.5 }, 7))
    assert.in_state(guard, "no")
  end)

  it("catches an agent that runs into the next room", function()
    local quarry = world:spawn { x = 2.5, y = 4.5, speed = 4 }
    quarry:go_to(6.5, 2.5)
    walker:go_to(quarry, { within = 1 })
    world:run(6)
    assert.near(1, walker:distance(quarry), 0.01)
  end)

  it("does not arrive through a wall", function()
    walker:set { x = 3.5, y = 3.5 }
    walker:go_to(5.5, 3.5, { within = 3 })
    world:run(3)
    assert.is_true(walker:can_see(5.5, 3.5))
  end)

  it("brings a thousand agents who were ordered at once, the same way every time", function()
    local rows = levels.rows(
      64,
      64,
      function(x, y)
        return (x % 8 == 7 and y % 8 ~= x // 8 % 7) or (y % 8 == 7 and x % 8 ~= y // 8 % 7)
      end
    )
    local function run(threads)
      local city = levels.world(rows, { tick = 0.1, threads = threads })
      for _ = 1, 1000 do
        local x, y = levels.free_spot(city)
        local agent = city:spawn { x = x, y = y, speed = 8 }
        agent.goal = { levels.free_spot(city) }
        assert.is_true(agent:go_to(agent.goal))
      end
      assert.is_number(levels.ticks_to_arrive(city, 0.01, 300))
      return city:hash()
    end
    assert.equal(run(1), run(3))
  end)
end)

describe("follow", function()
  it("visits waypoints on both sides of a wall, over and over", function()
    local world, route = levels.world(ROOMS), { { 3.5, 3.5 }, { 5.5, 3.5 }, { 8.5, 6.5 } }
    local guard = world:spawn { x = 0.5, y = 0.5, speed = 3 }
    guard:follow(route, { loop = true, within = 0 })
    for visit = 0, 6 do
      assert.is_true(reaches(world, guard, route[visit % 3 + 1], 4))
    end
  end)

  it("walks what world:path gives", function()
    local world = levels.world(ROOMS)
    local guard = world:spawn { x = 0.5, y = 3.5, speed = 3 }
    guard:follow((world:path(0.5, 3.5, 8.5, 3.5)))
    world:run(4)
    assert.within(guard, { 8.5, 3.5 }, 1.01)
  end)
end)

describe("an infinite map", function()
  it("has walls, sight and paths at negative coordinates", function()
    local chunk = '<chunk x="-4" y="-2" width="4" height="2">0,1,0,0,0,0,0,0</chunk>'
    local text = maps.tmx(maps.layer('name="walls"', chunk), 'width="4" height="3" infinite="1"')
    local world = wits.world { map = folder({ ["m.tmx"] = text }):file "m.tmx" }
    assert.is_true(world:is_wall(-2.1, -1.1))
    assert.same({ -3, -1.5 }, { world:raycast(-3.5, -1.5, -0.5, -1.5) })
    local walker = world:spawn { x = -3.5, y = -1.5 }
    walker:go_to(-1.5, -1.5)
    assert.is_true(reaches(world, walker, { -1.5, -1.5 }, 4))
  end)
end)

describe("misuse of a level", function()
  it("says what is wrong", function()
    local world = levels.world(ROOMS)
    refuses("cell 9, 0 is outside the map", function() world:set_wall(9, 0, true) end)
    refuses("solid", function() world:set_wall(1, 1) end)
    refuses("not NaN", function() world:raycast(0, 0, 0 / 0, 1) end)
    refuses("table", function() world:path({ 0, 0 }, { 1, 1 }) end)
    local bare = wits.world()
    refuses("needs a world with a map", function() bare:set_wall(1, 1, true) end)
    refuses("nowhere.tmx", function() wits.world { map = "nowhere.tmx" } end)
  end)
end)
