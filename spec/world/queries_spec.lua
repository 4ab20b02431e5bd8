local wits = require "wits"
require "wits.assert"

describe("queries", function()
  local world, asker

  before_each(function()
    world = wits.world()
    asker = world:spawn { tags = { "t" } }
  end)

  it("measure centre to centre, include the range, and leave out the asker", function()
    local other = world:spawn { x = 3, y = 4, radius = 2, tags = { "t" } }
    assert.same({ other, 5 }, { asker:nearest("t", 5) })
    assert.is_nil(asker:nearest("t", 4.999))
    assert.same(
      { 5, 5, 13 },
      { asker:distance(other), asker:distance(3, 4), asker:distance { 5, 12 } }
    )
    assert.same({ asker, other }, world:within(0, 0, "t", 5))
    assert.same({ asker, 0 }, { world:nearest(0, 0, "t", 0) })
  end)

  it("find an agent at the very distance that they reported", function()
    for step = 1, 50 do
      local other = world:spawn { x = step / 7, y = step / 3 }
      assert.equal(other, (asker:nearest(nil, asker:distance(other))))
      other:despawn()
    end
  end)

  it("break ties by id", function()
    local gone, east = world:spawn {}, world:spawn { x = 1 }
    gone:despawn()
    local west = world:spawn { x = -1 }
    assert.same({ east, west }, asker:within())
    assert.equal(east, (asker:nearest()))
  end)

  it("give a filter the other agent and then the asker, nearest first", function()
    local far, near = world:spawn { x = 2 }, world:spawn { x = 1 }
    local asked = {}
    asker:nearest(nil, nil, function(...) asked[#asked + 1] = { ... } end)
    assert.same({ { near, asker }, { far, asker } }, asked)
  end)

  for _, query in ipairs { "nearest", "within", "count_within" } do
    it("pass on an error in the filter of " .. query, function()
      world:spawn {}
      local function broken() error("boom", 0) end
      assert.has_error(function() asker[query](asker, nil, nil, broken) end, "boom")
    end)
  end

  it("survive a filter that despawns, spawns and asks again", function()
    local function meddle(other, self)
      self:count_within()
      other:despawn()
      world:spawn { x = 1 }
      return true
    end
    for query, nothing in pairs { nearest = {}, within = { {} }, count_within = { 0 } } do
      for x = 1, 200 do
        world:spawn { x = x, tags = { "t" } }
      end
      assert.same(nothing, { asker[query](asker, "t", nil, meddle) })
    end
  end)
end)

describe("queries against brute force", function()
  local TAGS = { "common", "common", "common", "other", "rare" }

  local LAYOUTS = {
    even = function(world) return world:random() * 60, world:random() * 60 end,
    lattice = function(world) return world:random(0, 8), world:random(0, 8) end,
    line = function(world) return 3, world:random() * 200 end,
    clusters = function(world)
      return world:random(-2, 2) * 4e5 + world:random() * 9, world:random() * 9
    end,
  }

  local function by_distance(world, x, y, tag, range, filter, asker)
    local found, squares = {}, {}
    for _, agent in ipairs(world:agents()) do
      local ax, ay = agent:position()
      squares[agent] = (ax - x) ^ 2 + (ay - y) ^ 2
      local distance = string.unpack("f", string.pack("f", math.sqrt(squares[agent])))
      local counts = (not tag or agent.tags[tag]) and (not filter or filter(agent))
      if counts and agent ~= asker and distance <= (range or math.huge) then
        found[#found + 1] = agent
      end
    end
    table.sort(found, function(a, b)
      if squares[a] ~= squares[b] then return squares[a] < squares[b] end
      return a.id < b.id
    end)
    return found
  end

  local function pick(world, list) return list[world:random(#list)] end

  local function spawn(world, place)
    local x, y = place(world)
    local tag = pick(world, TAGS)
    return world:spawn {
      x = x,
      y = y,
      speed = 30,
      tags = { tag },
      data = { tags = { [tag] = true } },
    }
  end

  local function change_something(world, place)
    local agent, tag, kind = pick(world, world:agents()), pick(world, TAGS), world:random(6)
    local x, y = place(world)
    if kind == 1 then
      spawn(world, place)
      agent:despawn()
    elseif kind == 2 then
      agent:set { x = x, y = y }
    elseif kind == 3 then
      agent[agent.tags[tag] and "remove_tag" or "add_tag"](agent, tag)
      agent.tags[tag] = not agent.tags[tag]
    elseif kind == 4 then
      agent:seek(x, y)
      world:step()
    end
  end

  local function seldom(agent) return agent.id % 37 == 0 end

  local function compare(world)
    local asker, tag = pick(world, world:agents()), TAGS[world:random(#TAGS + 2)]
    local range = ({ 0, 1, 2.5, 5, 30, 5e5 })[world:random(7)]
    local filter = world:random(3) == 1 and seldom or nil
    local x, y = asker:position()
    local function ask(query)
      if asker then return asker[query](asker, tag, range, filter) end
      return world[query](world, x, y, tag, range, filter)
    end
    if world:random(3) == 1 then
      asker, x, y = nil, x // 1 + world:random(-50, 50), y // 1
    end
    local expected = by_distance(world, x, y, tag, range, filter, asker)
    assert.same({ expected, #expected, expected[1] }, {
      ask("within"),
      ask("count_within"),
      (ask("nearest")),
    })
  end

  for name, place in pairs(LAYOUTS) do
    it("agree in the layout '" .. name .. "', while agents come, go and move", function()
      for seed, size in ipairs { 2, 40, 500 } do
        local world = wits.world { seed = seed }
        for _ = 1, size do
          spawn(world, place)
        end
        for _ = 1, 80 do
          change_something(world, place)
          compare(world)
        end
      end
    end)
  end
end)
