local folder = require "spec.support.folder"
local map = require "wits.map"
local maps = require "spec.support.maps"

local function tiles_of(layer)
  local tiles = {}
  for i = 0, 11 do
    tiles[i + 1] = layer:tile(i % 4, i // 4) or 0
  end
  return tiles
end

local TILES = { 1, 0, 0, 2, 0, 3, 0, 0, 0, 0, 0, 1 }

describe("a map", function()
  for _, extension in ipairs { "tmx", "tmj", "lua" } do
    local path = "a/m." .. extension

    it("reads whole from ." .. extension, function()
      local level = maps.read(path, maps.SAMPLE)
      local floor, route, crate = level.map.layers[1], table.unpack(level.map.objects)
      assert.same({ 4, 3, 2 }, { level.map.width, level.map.height, #level.map.layers })
      assert.same({ title = "地牢 & co" }, level.map.properties)
      assert.same({ "floor", 4, TILES }, { floor.name, floor.count, tiles_of(floor) })
      assert.same({ 3, { solid = true } }, { floor:tile(1.9, 1.1) })
      assert.equal(".#.. .#.. ....", maps.drawn(level))
      assert.same({ "route", "patrol", 1.5, 0.5 }, { route.name, route.class, route.x, route.y })
      assert.same({ { x = 1.5, y = 0.5 }, { x = 3.5, y = 0.5 }, { x = 3.5, y = 0 } }, route.points)
      local note, kit = 'two\n"lines"', { ammo = 3 }
      assert.same(
        { speed = 1.5, loop = false, next = 2, note = note, kit = kit, path = { 7, "x" } },
        route.properties
      )
      assert.same(
        { "crate", "wood", "tile", 1 },
        { crate.name, crate.class, crate.shape, crate.width }
      )
      assert.same(maps.read("a/m.tmx", maps.SAMPLE).picture, level.picture)
    end)

    it("reads from ." .. extension .. " as Windows saves it", function()
      local name, files = "a/我的 Level." .. extension:upper(), {}
      for file, text in pairs(maps.SAMPLE) do
        files[file == path and name or file] = "\u{feff}" .. text:gsub("\n", "\r\n")
      end
      local level, clean = maps.read(name, files), maps.read(path, maps.SAMPLE)
      assert.same(clean.walls, level.walls)
      assert.same(clean.map.objects, level.map.objects)
    end)
  end

  it("reads from the disk unless told otherwise", function()
    local place <close> = folder()
    local path = place:write("我的 地图.map", maps.SAMPLE["a/m.map"])
    assert.equal(".#.. .##. ..#.", maps.drawn(assert(map.read(path))))
    assert.same({ nil, "spec: cannot read the map: Is a directory" }, { map.read("spec") })
    assert.same(
      { nil, "no.tmx: cannot read the map: No such file or directory" },
      { map.read("no.tmx") }
    )
  end)

  it("reads from Moving AI with any line ending", function()
    for _, ending in ipairs { "\r\n", "\r" } do
      local text = "\u{feff}" .. maps.SAMPLE["a/m.map"]:sub(1, -2):gsub("\n", ending)
      assert.equal(".#.. .##. ..#.", maps.drawn(maps.read("M.MAP", { ["M.MAP"] = text })))
    end
  end)

  it("reads each file that it names once", function()
    local asked = {}
    assert(map.read("a/m.tmx", function(path)
      asked[#asked + 1] = path
      return maps.SAMPLE[path]
    end))
    assert.same({ "a/m.tmx", "sets/t.tsx", "a/o.tx" }, asked)
  end)

  it("reads JSON from before Tiled 1.2", function()
    local level = maps.read("m.json", {
      ["m.json"] = [[{ "width": 2, "height": 1, "tilewidth": 8, "tileheight": 8,
        "properties": { "title": "old" }, "layers": [{ "type": "tilelayer", "data": [1, 2.0] }],
        "tilesets": [{ "firstgid": 1, "tiles": { "0": { "type": "grass" } },
                       "tileproperties": { "1": { "solid": "true" } } }] }]],
    })
    assert.same({ ".#", "old" }, { maps.drawn(level), level.map.properties.title })
  end)

  it("takes a Lua export's tileset from its own export when the original is gone", function()
    local files = {
      ["m.lua"] = [[return { width = 1, height = 1, tilewidth = 8, tileheight = 8,
        tilesets = { { firstgid = 1, filename = "t.tsx", exportfilename = "t.lua" } },
        layers = { { type = "tilelayer", data = { 1 } } } }]],
      ["t.lua"] = "return { tiles = { { id = 0, properties = { solid = true } } } }",
    }
    assert.equal("#", maps.drawn(maps.read("m.lua", files)))
  end)
end)

describe("a tile layer", function()
  local encoded = {
    CSV = '<data encoding="csv">\n' .. maps.CSV .. "\n</data>",
    XML = "<data>\n"
      .. (maps.CSV .. ","):gsub("(%d+),", '<tile gid="%1"/>'):gsub(' gid="0"', "")
      .. "</data>",
  }
  for compression, text in pairs(maps.BASE64) do
    local format = '<data encoding="base64" compression="%s">\n  %s\n</data>'
    encoded["base64 " .. compression] = format:format(compression, text)
  end
  for name, data in pairs(encoded) do
    it(
      "reads from " .. name,
      function()
        assert.same(TILES, tiles_of(maps.of("<layer>" .. data .. "</layer>").map.layers[1]))
      end
    )
  end

  it("has no tile outside the map, and wants numbers", function()
    local layer = maps.of(maps.layer("", maps.CSV)).map.layers[1]
    for _, column in ipairs { -1, 4, 0 / 0, math.huge, math.mininteger } do
      assert.is_nil(layer:tile(column, 0))
    end
    local _, why = pcall(function() layer.tile(0, 0) end)
    assert.matches("formats_spec.lua:%d+: expected layer:tile", why)
  end)

  it("holds any number of different tiles", function()
    for _, count in ipairs { 255, 256, 65536 } do
      local gids = {}
      for i = 1, 65536 do
        gids[i] = (i - 1) % count + 1
      end
      local size = 'width="256" height="256"'
      local layer = maps.of(maps.layer("", table.concat(gids, ",")), size).map.layers[1]
      assert.same(
        { 65536, gids[255], gids[65536] },
        { layer.count, layer:tile(254, 0), (layer:tile(255, 255)) }
      )
    end
  end)

  it("of an infinite map reaches as far as its chunks", function()
    local chunks = '<chunk x="-3" y="-1" width="2" height="1">5,0</chunk>'
      .. '<chunk x="1" y="0" width="1" height="2">0,6</chunk>'
    local level = maps.of(
      maps.layer('name="walls"', chunks) .. '<layer name="empty"><data encoding="csv"/></layer>',
      'infinite="1" width="90000" height="1"'
    )
    local walls, empty = table.unpack(level.map.layers)
    assert.same({ -3, -1 }, { level.map.left, level.map.top })
    assert.equal("#.... ..... ....#", maps.drawn(level))
    assert.same({ 2, 5, 0 }, { walls.count, walls:tile(-3, -1), empty.count })
  end)
end)
