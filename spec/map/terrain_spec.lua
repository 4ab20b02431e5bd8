local core = require "wits.core"
local map = require "wits.map"
local maps = require "spec.support.maps"

local TERRAINS = core.list_terrains { mud = {}, road = {}, water = {} }

local function read(name, text, terrains, cell)
  return map.read(name, function() return text end, terrains or TERRAINS, cell)
end

local function tmx(body, ...) return read("m.tmx", maps.tmx(body), ...) end

local function drawn(level, why)
  local letters = { ["\0"] = ".", ["\1"] = "m", ["\2"] = "r", ["\3"] = "w" }
  return (assert(level, why).walls.terrain:gsub(".", letters):gsub("....", "%0 "):sub(1, -2))
end

local function property(name, value)
  return ('<properties><property name="%s" value="%s"/></properties>'):format(name, value)
end

local function link(points, inner)
  local format = '<objectgroup name="walls"><object id="7" class="link" x="5" y="5">%s'
    .. '<polyline points="%s"/></object></objectgroup>'
  return format:format(inner or "", points)
end

local TILESET = '<tileset firstgid="1" tilewidth="10" tileheight="10"><tile id="1">'
  .. property("Terrain", "road")
  .. "</tile></tileset>\n"

local JSON = [[
{ "orientation": "orthogonal", "width": 4, "height": 1, "tilewidth": 10, "tileheight": 10,
  "layers": [{ "type": "tilelayer", "data": [1, 1, 0, 0],
    "properties": [{ "name": "terrain", "type": "string", "value": "mud" }] }] }]]

local LUA = [[
return { orientation = "orthogonal", width = 4, height = 1, tilewidth = 10, tileheight = 10,
  layers = {
    { type = "tilelayer", data = { 1, 1, 0, 0 }, properties = { ["terrain"] = "mud" } } } }]]

describe("terrain in a Tiled map", function()
  it("comes from groups, layers, tiles and objects, and the topmost wins", function()
    local body = TILESET
      .. ("<group>%s%s</group>"):format(
        property("terrain", "mud"),
        maps.layer("", "1,1,1,1, 1,2,1,0, 0,0,0,0")
      )
      .. '<objectgroup><object x="20" y="0" width="20" height="30">'
      .. property("terrain", "water")
      .. "</object></objectgroup>"
      .. maps.layer('visible="0"', "1,0,0,0, 0,0,0,0, 0,0,1,2")
    assert.equal("mmww mrww ..wr", drawn(tmx(body)))
  end)

  it("reads the same from JSON and Lua, and an unknown name has its line", function()
    for name, text in pairs { ["m.tmj"] = JSON, ["m.lua"] = LUA } do
      assert.equal("mm..", drawn(read(name, text)))
      local _, why = read(name, (text:gsub("mud", "mudd")))
      assert.equal(name .. ":3: unknown terrain 'mudd' (did you mean 'mud'?)", why)
    end
  end)

  it("is left to scripts in a world that declares none", function()
    local body = TILESET .. maps.layer("", "2,0,0,0, 0,0,0,0, 0,0,0,0")
    assert.is_nil(tmx(body, {}).walls.terrain)
    local _, why = tmx(body, core.list_terrains { ice = {} })
    assert.equal("m.tmx:3: tile 1: unknown terrain 'road'", why)
  end)
end)

describe("a link in a Tiled map", function()
  it("is a line of two points, which makes no wall and no terrain", function()
    local level = assert(tmx(link("0,0 30,20", property("terrain", "water")), nil, 2))
    local expected =
      { from = { x = 1, y = 1 }, to = { x = 7, y = 5 }, terrain = 3, one_way = false }
    assert.same({ expected }, level.links)
    assert.equal(".... .... ....", maps.drawn(level))
    assert.is_nil(level.walls.terrain)
    assert.equal(0, tmx(link("0,0 9,9", property("length", "0"))).links[1].length)
    assert.is_true(tmx(link("0,0 9,9", property("one_way", "true"))).links[1].one_way)
  end)

  it("is refused with its line and cause", function()
    local wall = maps.layer('name="walls"', "0,1,0,0, 0,0,0,0, 0,0,0,0")
    for body, cause in pairs {
      [link "0,0 5,5 9,9"] = "a link has two points, not 3",
      [link "0,0 50,0"] = "the link's end in cell 5, 0 is outside the map",
      [link "0,0 10,0" .. wall] = "the link's end in cell 1, 0 is in a wall",
      [link("0,0 9,9", property("length", "far"))] = "'length' is 'far'; expected a number",
    } do
      assert.equal("m.tmx:3: object 7: " .. cause, select(2, tmx(body)))
    end
  end)
end)
