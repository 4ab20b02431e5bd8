local folder = require "spec.support.folder"
local levels = require "spec.support.levels"
local maps = require "spec.support.maps"
local wits = require "wits"

local TERRAIN = {
  mud = { cost = 3 },
  water = { cost = false },
  smoke = { opaque = true },
}

local function corridor(middle)
  local world = levels.world({ "......#" }, { terrain = TERRAIN })
  world:set_terrain(3.5, 0.5, middle)
  return world
end

local function fails(part, action, ...)
  local ok, why = pcall(action, ...)
  assert.is_false(ok)
  assert.matches(part, why, 1, true)
  assert.matches("^spec/level/terrain_spec.lua:%d+: ", why)
end

describe("terrain", function()
  it("is painted and read at run time, and a wall stays a wall", function()
    local world = corridor "mud"
    assert.same({ "mud" }, { world:terrain_at(3.1, 0.9), world:terrain_at(-9, 0) })
    world:set_terrain(6.5, 0.5, "mud")
    assert.is_true(world:is_wall(6.5, 0.5))
    world:set_terrain(6.5, 0.5, nil)
    assert.equal(corridor("mud"):hash(), world:hash())
    assert.not_equal(corridor("smoke"):hash(), world:hash())
  end)

  it("stops sight if it is opaque, whatever it costs", function()
    for name, clear in pairs { water = true, smoke = false } do
      local world = corridor(name)
      local eye = world:spawn { x = 0.5, y = 0.5, brain = levels.watching(wits.sense.sees()) }
      local other = world:spawn { x = 5.5, y = 0.5 }
      world:step(2)
      assert.equal(clear, eye:can_see(other))
      assert.equal(clear, eye:state() == "yes")
      assert.equal(not clear and 3 or nil, (world:raycast(0.5, 0.5, 5.5, 0.5)))
    end
  end)

  it("is a wall to the bodies that it stops, and to no others", function()
    local world = corridor "water"
    local walker = world:spawn { x = 0.5, y = 0.5 }
    local swimmer = world:spawn { x = 0.5, y = 0.5, costs = { water = 2 } }
    walker:move(1, 0)
    swimmer:move(1, 0)
    world:run(6)
    assert.near(2.5, walker:position(), 0.01)
    assert.near(5.5, swimmer:position(), 0.01)
    swimmer:set { x = 3.5 }
    swimmer:set { costs = {} }
    assert.is_nil(world:terrain_at(swimmer:position()))
  end)

  it("is sensed underfoot, as the body moves and as the ground changes", function()
    local world = corridor "mud"
    local brain = levels.watching(wits.sense.on_terrain "mud")
    local agent = world:spawn { x = 0.5, y = 0.5, brain = brain }
    local function state_soon()
      world:step(3)
      return agent:state()
    end
    assert.equal("no", state_soon())
    agent:seek { 3.5, 0.5 }
    world:run(4)
    assert.equal("yes", state_soon())
    world:set_terrain(3.5, 0.5, "smoke")
    assert.equal("no", state_soon())
    assert.error_matches(function()
      world:spawn { brain = levels.watching(wits.sense.on_terrain "mudd") }
      world:step()
    end, "unknown terrain 'mudd' (did you mean 'mud'?)", 1, true)
  end)

  it("is sensed on a link, by those whose costs let them cross it", function()
    local world = corridor "water"
    world:link({ 2.5, 0.5 }, { 4.5, 0.5 }, { terrain = "mud" })
    local brain = levels.watching(wits.sense.on_terrain "mud")
    local walker = world:spawn { x = 0.5, y = 0.5, brain = brain }
    assert.is_nil(world:spawn({ x = 0.5, y = 0.5, costs = { mud = false } }):go_to { 5.5, 0.5 })
    walker:go_to { 5.5, 0.5 }
    world:run(3)
    assert.equal("yes", walker:state())
    world:run(3)
    assert.equal("no", walker:state())
    assert.near(5.5, walker:position(), 0.01)
  end)

  it("has costs for each body, which take no field from it", function()
    local world = corridor()
    local agent = world:spawn { costs = { mud = false, water = 0.25 } }
    local hash = world:hash()
    assert.same({ mud = false, water = 0.25 }, agent:get "costs")
    agent:set { costs = agent:get "costs" }
    assert.equal(hash, world:hash())
    agent:set { costs = { mud = 1 } }
    assert.not_equal(hash, world:hash())
    agent.costs = "its own"
    assert.same({ mud = 1 }, agent:get "costs")
  end)

  it("refuses bad input, at the script's line", function()
    local world, many = corridor(), {}
    for _, cost in ipairs { 0, -1, 0 / 0, true, "2" } do
      fails("cost of terrain 'mud' must be", wits.world, { terrain = { mud = { cost = cost } } })
      fails("cost of terrain 'mud' must be", world.spawn, world, { costs = { mud = cost } })
    end
    for i = 1, 256 do
      many["t" .. i] = {}
    end
    fails("limit of 255 kinds of terrain", wits.world, { terrain = many })
    fails("speed of terrain 'a' must be", wits.world, { terrain = { a = { speed = 0 } } })
    fails("did you mean 'cost'", wits.world, { terrain = { a = { cots = 2 } } })
    fails("terrain 'a' must be a table", wits.world, { terrain = { a = 2 } })
    fails("must be a terrain's name", wits.world, { terrain = { "mud" } })
    fails("cell must be", wits.world, { cell = 0 })
    fails("did you mean 'mud'", world.set_terrain, world, 1, 0, "mudd")
    fails("unknown terrain 'lava'", world.spawn, world, { costs = { lava = 1 } })
    fails("outside the map", world.set_terrain, world, 7, 0, "mud")
    fails("is in a wall", world.link, world, { 0, 0 }, { 6.5, 0.5 })
    fails("length must be", world.link, world, { 0, 0 }, { 1, 0 }, { length = -1 })
    fails("unknown terrain 'air'", world.link, world, { 0, 0 }, { 1, 0 }, { terrain = "air" })
    fails("with a colon", world:link({ 0, 0 }, { 1, 0 }).remove)
    fails("needs a world with a map", world.link, wits.world(), { 0, 0 }, { 1, 0 })
  end)

  it("has links, which the hash covers until they are removed", function()
    local world, seen = corridor(), {}
    local plain = world:hash()
    for _, options in ipairs { {}, { length = 0 }, { one_way = true }, { terrain = "mud" } } do
      local link = world:link({ 0.5, 0.5 }, { x = 5.5, y = 0.5 }, options)
      assert.is_nil(seen[world:hash()])
      seen[world:hash()] = true
      link:remove()
      link:remove()
      assert.equal(plain, world:hash())
    end
  end)
end)

describe("the size of a cell", function()
  for _, cell in ipairs { 0.1, 0.25, 3 } do
    it(("scales walls, rays, paths and bodies by %g"):format(cell), function()
      local world = levels.world({ "..#..", "..#..", "....." }, { cell = cell })
      local function at(x, y) return x * cell, y * cell end
      assert.same({ true, false }, { world:is_wall(at(2.5, 0.5)), world:is_wall(at(1.9, 0.5)) })
      assert.near(2 * cell, world:raycast(0.5 * cell, 0.5 * cell, at(4.5, 0.5)), 1e-5)
      local _, length = world:path(1.5 * cell, 0.5 * cell, 3.5 * cell, 0.5 * cell, { radius = 0 })
      assert.near(6 * cell, length, 1e-5)
      local body = { x = 0.5 * cell, y = 0.5 * cell, radius = 0.4 * cell, speed = 4 * cell }
      local slider, walker = world:spawn(body), world:spawn(body)
      slider:move(1, 0)
      walker:go_to { at(4.5, 0.5) }
      world:run(3)
      assert.near(1.6 * cell, slider:position(), 0.01 * cell)
      assert.near(0, walker:distance { at(4.5, 0.5) }, 0.01 * cell)
    end)
  end
end)

describe("a reload", function()
  local function main(terrain)
    return ('return {\n  world = { map = "m.tmx", terrain = { %s } },\n}'):format(terrain)
  end

  local function level(mud, objects)
    local property = '<properties><property name="terrain" value="mud"/></properties>'
    return maps.tmx(maps.layer("", mud .. ", 0,0,0,0, 0,0,0,0", property) .. (objects or ""))
  end

  local scene, world
  before_each(function()
    scene = folder { ["main.lua"] = main "mud = {}, water = {}", ["m.tmx"] = level "1,1,0,0" }
    world = wits.load(scene.path)
  end)

  local function save(name, text)
    scene:write(name, text)
    return world:reload()
  end

  local function top_row()
    local names = {}
    for x = 0, 3 do
      names[x + 1] = world:terrain_at(x, 0) or "-"
    end
    return table.concat(names, " ")
  end

  it("applies new terrain, and keeps cells and costs by name", function()
    local map, swimmer = world.map, world:spawn { x = 3.5, y = 0.5, costs = { water = 2 } }
    local walker = world:spawn { x = 3.5, y = 0.5 }
    world:set_terrain(3, 0, "water")
    local _, summary = save("main.lua", main "bog = {}, mud = {}, water = { cost = false }")
    assert.equal("reloaded main.lua: the terrain changed", summary)
    assert.equal("mud mud - water", top_row())
    assert.equal(map, world.map)
    assert.equal("water", world:terrain_at(swimmer:position()))
    assert.is_nil(world:terrain_at(walker:position()))

    assert.matches("changes to 1 cell", select(2, save("main.lua", main "mud = {}")))
    assert.same({}, swimmer:get "costs")
    assert(save("main.lua", main "mud = {}, water = {}"))
    assert.same({ water = 2 }, swimmer:get "costs")
  end)

  it("changes nothing if the terrain is wrong, or the map still needs it", function()
    local hash = world:hash()
    local _, why = save("main.lua", main "mud = { cost = 0 }")
    assert.matches("^[^:]*main.lua:2: the cost of terrain 'mud'", why)
    assert.matches("m.tmx:3: unknown terrain 'mud'", select(2, save("main.lua", main "ice = {}")))
    assert.equal(hash, world:hash())
  end)

  it("keeps what play painted, unless the edit changes that cell", function()
    world:set_terrain(0, 0, nil)
    world:set_terrain(2, 0, "water")
    world:set_terrain(3, 0, "water")
    assert.matches("changes to 1 cell", select(2, save("m.tmx", level "1,0,1,0")))
    assert.equal("- - mud water", top_row())
  end)

  it("replaces the map's links, and keeps a script's", function()
    local line =
      '<objectgroup><object type="link"><polyline points="5,5 25,5"/></object></objectgroup>'
    local plain = world:hash()
    world.data.link = world:link({ 0, 2 }, { 3, 2 })
    local linked = world:hash()
    assert(save("m.tmx", level("1,1,0,0", line)))
    assert.not_equal(linked, world:hash())
    assert(save("m.tmx", level "1,1,0,0"))
    assert.equal(linked, world:hash())
    world.data.link:remove()
    world.data.link = nil
    assert.equal(plain, world:hash())
  end)
end)
