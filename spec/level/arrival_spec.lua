-- What becomes of one body's order. spec/c/arrival_spec.c tries the same at random.
local levels = require "spec.support.levels"
local wits = require "wits"

local sense = wits.sense

local TERRAIN = {
  mud = { cost = 5, speed = 0.5 },
  road = { cost = 0.25 },
  water = { cost = false },
  gate = { cost = false, opaque = true },
  stairs = { speed = 0.5 },
}
local PAINT = { m = "mud", r = "road", ["~"] = "water", g = "gate" }

local function level(rows)
  local world = levels.world(rows, { terrain = TERRAIN })
  for row, text in ipairs(rows) do
    for column, letter in text:gmatch "()([mr~g])" do
      world:set_terrain(column - 0.5, row - 0.5, PAINT[letter])
    end
  end
  return world
end

local traveller = wits.machine "traveller"
for _, name in ipairs { "going", "arrived", "blocked" } do
  local going = sense.no(sense.any(sense.arrived(), sense.blocked()))
  local edges = {}
  for to, holds in pairs { going = going, arrived = sense.arrived(), blocked = sense.blocked() } do
    if to ~= name then table.insert(edges, { holds, to = to }) end
  end
  traveller:state(name, { when = edges })
end

local function spawn(world, x, y, body)
  body = body or {}
  body.x, body.y, body.speed, body.brain = x, y, body.speed or 3, body.brain or traveller
  return world:spawn(body)
end

---Gives the state that the trip ends in, and the seconds that it took.
local function answer(world, agent, each_tick)
  for tick = 1, 3000 do
    world:step()
    if each_tick then each_tick() end
    if agent:state() ~= "going" then return agent:state(), (tick - 1) / 60 end
  end
end

describe("go_to with `within`", function()
  it("reaches a chest in a wall, and someone across water", function()
    for _, row in ipairs { ".....#", "...~~." } do
      local world = level { row }
      local agent = spawn(world, 0.5, 0.5)
      assert.same({ nil, "unreachable" }, { agent:go_to(5.5, 0.5) })
      assert.is_true(agent:go_to(5.5, 0.5, { within = 3.25 }))
      assert.equal("arrived", answer(world, agent))
      assert.near(3.25, agent:distance(5.5, 0.5), 1e-3)
    end
  end)

  it("reaches through neither a wall nor a locked door", function()
    for _, row in ipairs { "...#..", "...g..", "...#.#" } do
      assert.is_nil((spawn(level { row }, 0.5, 0.5):go_to(5.5, 0.5, { within = 9 })))
    end
  end)
end)

describe("with no way there", function()
  it("a body is blocked until its next order, however often it asks", function()
    local world = level { "..#.." }
    local agent = spawn(world, 0.5, 0.5)
    assert.equal("blocked", answer(world, agent, function() agent:go_to(4.5, 0.5) end))
    assert.equal("stop", agent:order())
    agent:stop()
    world:step()
    assert.equal("going", agent:state())
  end)

  it("a partial go_to goes as near as it can, and on when a way opens", function()
    local world = level { "....#.." }
    local agent = spawn(world, 0.5, 0.5, { acceleration = 4, turn_rate = 2 })
    assert.is_true(agent:go_to(6.5, 0.5, { partial = true }))
    assert.equal("blocked", answer(world, agent))
    assert.near(3.5, agent:position(), 0.01)
    world:set_wall(4.5, 0.5, false)
    world:run(0.5)
    assert.equal("arrived", answer(world, agent))
  end)

  it("a body that cannot move or turn is blocked", function()
    for _, body in ipairs { { speed = 0 }, { acceleration = 0 }, { turn_rate = 0, heading = 1 } } do
      local world = level { ".....", "....." }
      local agent = spawn(world, 0.5, 0.5, body)
      agent:go_to(4.5, 0.5)
      assert.equal("blocked", answer(world, agent))
    end
  end)
end)

describe("a body", function()
  it("takes the gap that it fits, or the door that it has the key to", function()
    local rows =
      { "....#....", "....g....", "....#....", ".........", "....#....", ".........", "........." }
    for row, body in pairs { [1] = { costs = { gate = 1 } }, [3] = {}, [5] = { radius = 0.8 } } do
      local world, crossed_at = level(rows), nil
      local agent = spawn(world, 1.5, 1.5, body)
      agent:go_to(7.5, 1.5)
      local state = answer(world, agent, function()
        local x, y = agent:position()
        if x < 4.5 then crossed_at = y end
      end)
      assert.same({ "arrived", row }, { state, math.min(math.floor(crossed_at), 5) })
    end
  end)

  it("is slowed by mud under any order", function()
    for _, order in ipairs { "go_to", "seek", "move" } do
      local world = level { "..mmm......" }
      local agent = spawn(world, 0.5, 0.5)
      agent[order](agent, 10.5, order == "move" and 0 or 0.5)
      world:run(3)
      assert.near(6.5, agent:position(), 0.06)
      assert.equal(3, agent:get "speed")
    end
  end)

  it("cuts no corner of a road or across mud", function()
    for ground, rows in pairs {
      road = { "r.....r", "r.....r", "rrrrrrr" },
      plain = { ".mmmmm.", ".mmmmm.", "......." },
    } do
      local world, cost = level(rows), 0
      local agent = spawn(world, 0.5, 0.5)
      agent:go_to(6.5, 0.5)
      local state = answer(world, agent, function()
        local terrain = TERRAIN[world:terrain_at(agent:position())]
        local vx, vy = agent:velocity()
        cost = cost + math.sqrt(vx * vx + vy * vy) / 60 * (terrain and terrain.cost or 1)
      end)
      assert.equal("arrived", state)
      assert.is_true(cost < (ground == "road" and 2.55 or 8.9), cost)
    end
  end)

  it("takes a short cut that opens", function()
    local world = level(levels.rows(9, 20, function(x, y) return x == 4 and y < 19 end))
    local agent = spawn(world, 0.5, 0.5)
    agent:go_to(8.5, 0.5)
    world:run(0.5)
    world:set_wall(4.5, 1.5, false)
    local state, seconds = answer(world, agent)
    assert.is_true(state == "arrived" and seconds < 3.5)
  end)

  it("visits a waypoint in a dividing wall from its own side", function()
    for _, x in ipairs { 3.1, 4.5, 5.9 } do
      local world = level { "...###...", "...###..." }
      local agent = spawn(world, 0.5, 0.5)
      agent:follow({ { 0.5, 1.5 }, { x, 0.5 } }, { within = 0 })
      assert.equal("arrived", answer(world, agent))
      assert.near(2.5, agent:position(), 0.01)
    end
  end)
end)

describe("a link", function()
  local function two_floors(options, body)
    local world = level { "...#####..." }
    local link = world:link({ 2.5, 0.5 }, { 8.5, 0.5 }, options)
    local agent = spawn(world, 0.5, 0.5, body)
    assert.is_true(agent:go_to(10.5, 0.5))
    return world, agent, link
  end

  it("takes as long as its length does on its terrain", function()
    for metres, options in pairs {
      [4] = { length = 0 },
      [10] = {},
      [34] = { length = 30 },
      [16] = { terrain = "stairs" },
    } do
      local world, agent = two_floors(options)
      local state, seconds = answer(world, agent)
      assert.equal("arrived", state)
      assert.near(metres / 3, seconds, 0.05)
    end
  end)

  it("is the terrain of the body that crosses it", function()
    local on_stairs = levels.watching(sense.on_terrain "stairs")
    local world, agent = two_floors({ terrain = "stairs" }, { brain = on_stairs })
    for _, state in ipairs { "no", "yes", "yes", "no" } do
      assert.equal(state, agent:state())
      world:run(2)
    end
  end)

  it("is crossed to its end, though it is removed or the order changes", function()
    local world, agent, link = two_floors()
    world:run(1.5)
    link:remove()
    agent:set { speed = 4 }
    assert.is_nil((agent:go_to(0.5, 0.5)))
    assert.is_true(agent:go_to(9.5, 0.5))
    assert.equal("arrived", answer(world, agent))
    assert.near(9.5, agent:position(), 1e-4)
  end)

  it("is no way once it has been removed", function()
    local world, agent, link = two_floors()
    world:run(0.2)
    link:remove()
    assert.equal("blocked", answer(world, agent))
  end)

  it("is left by a body that is put elsewhere", function()
    local world, agent = two_floors()
    world:run(1.5)
    agent:set { x = 9.5 }
    local state, seconds = answer(world, agent)
    assert.is_true(state == "arrived" and seconds < 0.4)
  end)

  it("is crossed by a driven body as its host moves it", function()
    local world, agent = two_floors({}, { driven = true })
    local state = answer(
      world,
      agent,
      function() agent:set { x = agent:position() + agent:velocity() / 60 } end
    )
    assert.equal("arrived", state)
  end)
end)
