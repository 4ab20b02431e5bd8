local maps = require "spec.support.maps"

local FLIP_X, FLIP_Y, DIAGONAL = 1 << 31, 1 << 30, 1 << 29
local NONE = ".... .... ...."

local function solid(value, name)
  local format = '<properties><property name="%s" type="bool" value="%s"/></properties>'
  return format:format(name or "solid", value)
end

local function shapes(xml) return "<objectgroup>" .. xml .. "</objectgroup>" end

---A tileset of one tile.
local function tileset(width, height, tile, attributes, offset)
  local format = [[<tileset tilewidth="%d" tileheight="%d" %s><tileoffset %s/>
    <image source="t.png" width="99" height="99"/><tile id="0">%s</tile></tileset>]]
  return format:format(width, height, attributes or "", offset or "", tile)
end

---A layer with one tile, in column 1 of the bottom row.
local function layer(flips, attributes)
  return maps.layer(attributes or "", ("0,0,0,0,0,0,0,0,0,%d,0,0"):format(1 | (flips or 0)))
end

local function walls(...) return maps.drawn(maps.of(table.concat { ... })) end

describe("a tileset's offset", function()
  it("moves a tile object's picture, points and wall together, and grows with it", function()
    local level = maps.of(
      tileset(10, 10, solid(true), 'objectalignment="topleft"', 'x="10" y="10"')
        .. shapes('<object gid="1" width="20" height="10"/>')
    )
    local object, sprite = level.map.objects[1], level.picture.layers[1].sprites[1]
    assert.equal(".... ..## ....", maps.drawn(level))
    assert.same({ 2, 1, 2, 1 }, { sprite.x, sprite.y, sprite.width, sprite.height })
    assert.same({ 0, 0, { x = 2, y = 1 } }, { object.x, object.y, object.points[1] })
  end)

  it("turns with a tile object", function()
    local set = tileset(10, 10, solid(true), "", 'x="20"')
    assert.equal(".... .... .#..", walls(set, shapes('<object gid="1" x="10" rotation="90"/>')))
  end)

  it("moves the walls of a tile layer, adding to the layer's own offset", function()
    assert.equal(
      "...# .... ....",
      walls(tileset(10, 10, solid(true), "", 'x="20" y="-20"'), layer())
    )
    local nudged = tileset(10, 10, "", 'objectalignment="center"', 'x="3"')
    assert.equal(".... .... .#..", walls(nudged, layer(0, 'name="walls"')))
    assert.equal(".... .... ..#.", walls(nudged, layer(0, 'name="walls" offsetx="3"')))
  end)

  it("leaves a large solid tile its own cell, while its picture covers that", function()
    assert.equal(
      ".... .... .#..",
      walls(tileset(30, 30, solid(true), "", 'x="-10" y="10"'), layer())
    )
    assert.equal(
      ".... ..#. ....",
      walls(tileset(20, 20, solid(true), "", 'x="10" y="-10"'), layer())
    )
  end)
end)

describe("a tile's collision shapes", function()
  local TOP_LEFT = shapes('<object width="10" height="10"/>')

  it("make walls in any layer, unless something says that they are not solid", function()
    local set = tileset(20, 30, TOP_LEFT)
    assert.equal(".#.. .... ....", walls(set, layer(0, 'visible="0"')))
    assert.equal(".#.. .... .#..", walls(set, layer(0, 'name="walls"')))
    local soft = tileset(20, 30, solid(false, "Solid") .. TOP_LEFT)
    assert.equal(NONE, walls(soft, layer(), shapes('<object gid="1" y="30"/>')))
    assert.equal(NONE, walls(set, shapes('<object gid="1" y="30">' .. solid(false) .. "</object>")))
    local trigger = shapes('<object width="10" height="10">' .. solid(false) .. "</object>")
    assert.equal(NONE, walls(tileset(20, 30, trigger), layer()))
  end)

  it("flip and turn with their tile", function()
    for flips, expected in pairs {
      [FLIP_X] = "..#. .... ....",
      [FLIP_Y] = ".... .... .#..",
      [FLIP_X | FLIP_Y] = ".... .... ..#.",
      [DIAGONAL] = ".... .#.. ....",
      [DIAGONAL | FLIP_X] = ".... ...# ....",
      [DIAGONAL | FLIP_Y] = ".... .... .#..",
      [DIAGONAL | FLIP_X | FLIP_Y] = ".... .... ...#",
    } do
      assert.equal(expected, walls(tileset(20, 30, TOP_LEFT), layer(flips)))
    end
  end)

  it("shrink with a tile that is drawn at the size of the grid", function()
    local set = tileset(30, 30, TOP_LEFT, 'tilerendersize="grid"', 'x="30"')
    assert.equal(".... .... ..#.", walls(set, layer()))
  end)

  it("follow a tile object's size, flips, alignment and turn", function()
    local function under(attributes, flips, of_tileset)
      local object = ('<object gid="%d" %s/>'):format(1 | flips, attributes)
      return walls(tileset(20, 10, TOP_LEFT, of_tileset), shapes(object))
    end
    assert.equal("##.. ##.. ....", under('y="20" width="40" height="20"', 0))
    assert.equal("..## ..## ....", under('y="20" width="40" height="20"', FLIP_X))
    assert.equal(".... .#.. ....", under('x="10" rotation="90"', FLIP_X))
    assert.equal("#... .... ....", under('x="10"', 0, 'objectalignment="top"'))
    local fit = 'fillmode="preserve-aspect-fit"'
    assert.equal(".... #... ....", under('y="30" width="20" height="30"', 0, fit))
  end)

  it("come from a tileset's file in each format, and from templates", function()
    local files = {
      ["t.tsx"] = tileset(20, 30, shapes('<object template="o.tx" x="5" y="5"/>')),
      ["o.tx"] = [[<template><tileset source="t.tsx"/>
        <object><polyline points="0,0 12,0"/></object></template>]],
      ["t.tsj"] = [[{ "tilewidth": 20, "tileheight": 30, "tiles": [{ "id": 0, "objectgroup": {
        "objects": [{ "width": 20, "height": 10, "ellipse": true }] } }] }]],
      ["t.lua"] = [[return { tilewidth = 20, tileheight = 30, tiles = { { id = 0, objectGroup = {
        objects = { { shape = "rectangle", x = 20,
          width = 10, height = 20, rotation = 90 } } } } } }]],
    }
    for _, path in ipairs { "t.tsx", "t.tsj", "t.lua" } do
      files["m.tmx"] = maps.tmx(('<tileset source="%s"/>'):format(path) .. layer())
      assert.equal(".##. .... ....", maps.drawn(maps.read("m.tmx", files)))
    end
  end)

  it("reach across the chunks of an infinite map", function()
    local chunks = '<chunk x="-2" y="-1" width="2" height="2">0,0,0,1</chunk>'
      .. '<chunk x="0" y="-1" width="2" height="2">0,0,0,0</chunk>'
    local set = tileset(20, 20, shapes('<object x="10" width="10" height="10"/>'))
    assert.equal("..#. ....", maps.drawn(maps.of(set .. maps.layer("", chunks), 'infinite="1"')))
  end)

  it("make the same walls as solid objects drawn over each tile", function()
    math.randomseed(7)
    local random, SIDE, SIZE = math.random, 9, 'width="9" height="9"'
    for _ = 1, 150 do
      local width, height, corners = random(4, 40), random(4, 40), {}
      local dx, dy, layer_x, layer_y = random(-25, 25), random(-25, 25), random(-25, 25), random(9)
      for i = 1, random(2, 5) do
        corners[i] = { random(-5, width + 5) + random(), random(-5, height + 5) + random() }
      end
      local kind = #corners > 2 and random(2) == 1 and "polygon" or "polyline"

      -- Tiled defines the flips in this order: swap the axes, then mirror each.
      local function object(gid, left, bottom)
        local points = {}
        for i, corner in ipairs(corners) do
          local x, y, w, h = corner[1], corner[2], width, height
          if gid & DIAGONAL ~= 0 then
            x, y, w, h = y, x, h, w
          end
          x, y = gid & FLIP_X ~= 0 and w - x or x, gid & FLIP_Y ~= 0 and h - y or y
          points[i] = ("%.17g,%.17g"):format(left + x, bottom - h + y)
        end
        return ('<object><%s points="%s"/></object>'):format(kind, table.concat(points, " "))
      end

      local gids, drawn = {}, {}
      for i = 1, SIDE * SIDE do
        gids[i] = random(3) == 1 and gids[i - 1] or random(12) == 1 and random(0, 7) << 29 | 1 or 0
        local left, bottom = (i - 1) % SIDE * 10, (i - 1) // SIDE * 10 + 10
        if gids[i] ~= 0 then
          drawn[#drawn + 1] = object(gids[i], left + dx + layer_x, bottom + dy + layer_y)
        end
      end
      local offset = ('x="%d" y="%d"'):format(dx, dy)
      local tiles = tileset(width, height, shapes(object(1, 0, height)), "", offset)
        .. maps.layer(
          ('offsetx="%d" offsety="%d"'):format(layer_x, layer_y),
          table.concat(gids, ",")
        )
      local objects = '<objectgroup name="walls">' .. table.concat(drawn) .. "</objectgroup>"
      assert.equal(maps.drawn(maps.of(objects, SIZE)), maps.drawn(maps.of(tiles, SIZE)))
    end
  end)
end)
