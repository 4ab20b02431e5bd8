local folder = require "spec.support.folder"
local maps = require "spec.support.maps"
local wits = require "wits"
require "wits.assert"

local MAIN = [[
return {
  world = { map = "maps/yard.tmx" },
  setup = function(world) world:spawn { name = "bob", x = 0.5, y = 1.5 } end,
}]]

local TILESET = '<tileset name="t" tilewidth="10" tileheight="10"><tile id="0"/></tileset>'
local SOLID = '<tile id="0"><properties><property name="solid" type="bool" value="true"/>'
  .. "</properties></tile>"

local function yard(walls, attributes)
  return maps.tmx(
    '<tileset firstgid="1" source="t.tsx"/>\n'
      .. maps.layer('name="floor"', "0,0,0,1, 0,0,0,0, 0,0,0,0")
      .. "\n"
      .. maps.layer('name="walls"', walls),
    attributes
  )
end

local OPEN = "0,0,0,0, 0,0,0,0, 0,0,0,0"

describe("saving a scene's map", function()
  local scene, world, bob
  before_each(function()
    scene = folder { ["main.lua"] = MAIN, ["maps/yard.tmx"] = yard(OPEN), ["maps/t.tsx"] = TILESET }
    world = wits.load(scene.path)
    bob = world:find "bob"
  end)

  local function save(text)
    scene:write("maps/yard.tmx", text)
    return world:reload()
  end

  it("changes the walls and world.map, and moves agents out of new walls", function()
    assert(save(yard "1,0,0,0, 1,0,0,0, 1,0,0,0"))
    assert.equal(3, world.map.layers[2].count)
    assert.is_true(world:is_wall(0.5, 1.5))
    assert.within(bob, { 1.5, 1.5 }, 0.01)
  end)

  it("sends those who are under way round a new wall", function()
    bob:go_to(3.5, 1.5)
    world:run(0.5)
    assert(save(yard "0,0,1,0, 0,0,1,0, 0,0,0,0"))
    world:run(5)
    assert.within(bob, { 3.5, 1.5 }, 0.01)
  end)

  it("brings agents inside a map that has shrunk", function()
    bob:set { x = 3.5, y = 2.5 }
    assert(save(maps.tmx("", 'orientation="orthogonal" width="2" height="2"')))
    assert.is_false(world:is_wall(bob:position()))
  end)

  it("includes its tilesets", function()
    scene:edit("maps/t.tsx", '<tile id="0"/>', SOLID)
    assert(world:reload())
    assert.is_true(world:is_wall(3.5, 0.5))
  end)

  it("is not implied by saving a script, so doors stay as set_wall left them", function()
    world:set_wall(2, 2, true)
    scene:edit("main.lua", "return {", "return { params = { speed = 1 },")
    assert(world:reload())
    assert.is_true(world:is_wall(2, 2))
  end)

  it("keeps walls built and removed in play, until an edit touches their cells", function()
    assert(save(yard "0,0,1,0, 0,0,0,0, 0,0,0,0"))
    world:set_wall(2, 0, false)
    world:set_wall(2, 2, true)
    for _, first in ipairs { "1", "0", "1" } do
      assert(save(yard(first .. ",0,1,0, 0,0,0,0, 0,0,0,0")))
      local walls = { world:is_wall(0, 0), world:is_wall(2, 0), world:is_wall(2, 2) }
      assert.same({ first == "1", false, true }, walls)
    end
    assert(save(yard "0,0,0,0, 0,0,0,0, 0,0,1,0"))
    assert(save(yard "0,0,1,0, 0,0,0,0, 0,0,0,0"))
    assert.same({ true, false }, { world:is_wall(2, 0), world:is_wall(2, 2) })
  end)

  it("keeps them in place when the map's corner moves, and counts those cut off", function()
    local function chunk_at(x, y)
      local chunk = ('<chunk x="%d" y="%d" width="4" height="3">%s</chunk>'):format(x, y, OPEN)
      local layer = '<layer name="walls"><data encoding="csv">' .. chunk .. "</data></layer>"
      return maps.tmx(layer, 'orientation="orthogonal" width="4" height="3" infinite="1"')
    end
    world:set_wall(1, 0, true)
    world:set_wall(3, 2, true)
    local _, text = save(chunk_at(-1, -1))
    assert.equal("reloaded yard.tmx: the map changed; dropped run-time changes to 1 cell", text)
    assert.same({ true, false }, { world:is_wall(1, 0), world:is_wall(0, -1) })
  end)

  it("takes none of them to another map, and says so", function()
    world:set_wall(2, 2, true)
    scene:write("maps/cellar.tmx", yard(OPEN))
    scene:edit("main.lua", "yard", "cellar")
    assert.matches("dropped run-time changes to 1 cell", select(2, world:reload()), 1, true)
    assert.is_false(world:is_wall(2, 2))
  end)

  it("keeps what scripts wrote into its objects, which it tells apart by id", function()
    local function chests(...)
      local objects = {}
      for _, chest in ipairs { ... } do
        objects[#objects + 1] = ('<object id="%d" x="%d" y="0"/>'):format(chest[1], chest[2])
      end
      local group = '<objectgroup name="loot">' .. table.concat(objects) .. "</objectgroup>"
      return select(2, save(maps.tmx(group)))
    end
    local function seen()
      local list = {}
      for position, chest in ipairs(world.map.objects) do
        list[position] = { chest.id, chest.x, chest.properties.opened }
      end
      return list
    end
    chests({ 1, 0 }, { 2, 0 }, { 3, 0 })
    world.map.objects[2].properties.opened, world.map.properties.night = true, true
    table.remove(world.map.objects)
    assert.equal("reloaded yard.tmx: the map changed", chests({ 2, 10 }, { 3, 0 }, { 4, 0 }))
    assert.same({ { 2, 1, true }, { 4, 0 } }, seen())
    chests({ 4, 0 }, { 3, 0 }, { 2, 20 })
    assert.same({ { 4, 0 }, { 2, 2, true } }, seen())
    assert.matches("dropped run-time changes to 1 field of world.map", chests { 4, 0 }, 1, true)
    assert.same({ { { 4, 0 } }, true }, { seen(), world.map.properties.night })
  end)

  local WALLED = yard "1,1,1,1, 0,0,0,0, 0,0,0,0"
  for _, case in ipairs {
    { "isometric", (WALLED:gsub("orthogonal", "isometric")) },
    { "hexagonal", (WALLED:gsub("orthogonal", "hexagonal")) },
    { "gone.tsx", (WALLED:gsub("t.tsx", "gone.tsx")) },
    { "yard.tmx:5:", WALLED:sub(1, -30) },
    { "yard.tmx", "" },
    { "its size needs 12", yard "1,1,1" },
    { "limit", yard(OPEN, 'orientation="orthogonal" width="100000" height="100000"') },
  } do
    it(("keeps the old map and says %q when the new one is bad"):format(case[1]), function()
      local before = world.map
      local reloaded, reason = save(case[2])
      assert.is_nil(reloaded)
      assert.matches("yard.tmx", reason, 1, true)
      assert.matches(case[1], reason, 1, true)
      assert.equal(before, world.map)
      assert.is_false(world:is_wall(0.5, 0.5))

      assert(save(WALLED))
      assert.is_true(world:is_wall(0.5, 0.5))
    end)
  end
end)
