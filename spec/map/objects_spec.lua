local maps = require "spec.support.maps"

local function object_of(xml, tileset)
  return maps.of((tileset or "") .. "<objectgroup>" .. xml .. "</objectgroup>").map.objects[1]
end

local function outline(object)
  local points = {}
  for i, point in ipairs(object.points) do
    points[i] = ("%g,%g"):format(point.x + 0, point.y + 0)
  end
  return table.concat(points, " ")
end

describe("an object", function()
  it("turns clockwise about its position", function()
    local object = object_of('<object x="20" y="10" width="20" height="10" rotation="90"/>')
    assert.same(
      { "rectangle", 2, 1, math.pi / 2 },
      { object.shape, object.x, object.y, object.rotation }
    )
    assert.equal("2,1 2,3 1,3 1,1", outline(object))
  end)

  it("of a tile hangs where its tileset says", function()
    local xml = '<object gid="2147483649" x="20" y="20"/>'
    local tileset = '<tileset firstgid="1" tilewidth="20" tileheight="10" objectalignment="%s"/>'
    assert.equal("2,1 4,1 4,2 2,2", outline(object_of(xml, tileset:format("unspecified"))))
    assert.equal("1,2 3,2 3,3 1,3", outline(object_of(xml, tileset:format("top"))))
  end)

  it("may be a point or a text", function()
    assert.equal("0.5,1", outline(object_of('<object x="5" y="10"><point/></object>')))
    local sign = object_of("<object><text>Keep out</text></object>")
    assert.same({ "text", "Keep out" }, { sign.shape, sign.text })
  end)

  it("is measured in tiles that need not be square", function()
    local text = maps.tmx('<objectgroup><object x="10" y="10"/></objectgroup>')
    local files = { ["m.tmx"] = text:gsub('tileheight="10"', 'tileheight="5"') }
    local object = maps.read("m.tmx", files).map.objects[1]
    assert.same({ 1, 2 }, { object.x, object.y })
  end)

  it("overrides its template, and shares no table with its siblings", function()
    local level = maps.read("m.tmx", {
      ["m.tmx"] = maps.tmx([[<objectgroup>
        <object template="g.tj" x="10" name="boss"><properties>
          <property name="kit" type="class"><properties>
            <property name="ammo" type="int" value="9"/></properties></property>
          <property name="alert" type="bool" value="false"/>
        </properties><polyline points="0,0 0,10"/></object>
        <object template="g.tj" name=""/><object template="g.tj"/></objectgroup>]]),
      ["g.tj"] = [[{ "type": "template", "object": { "name": "guard", "type": "npc",
        "polygon": [{ "x": 0, "y": 0 }, { "x": 10, "y": 0 }, { "x": 0, "y": 10 }],
        "properties": [{ "name": "alert", "type": "bool", "value": true },
                       { "name": "kit", "type": "class", "value": { "ammo": 1, "keys": 2 } }] } }]],
    })
    local boss, first, second = table.unpack(level.map.objects)
    assert.same({ "boss", "npc", "1,0 1,1" }, { boss.name, boss.class, outline(boss) })
    assert.same({ alert = false, kit = { ammo = 9 } }, boss.properties)
    assert.same({ "guard", "polygon", "0,0 1,0 0,1" }, { first.name, first.shape, outline(first) })
    assert.same({ ammo = 1, keys = 2 }, first.properties.kit)
    assert.is_false(rawequal(first.properties.kit, second.properties.kit))
  end)
end)

describe("walls", function()
  local SOLID = '<properties><property name="solid" type="bool" value="true"/></properties>'
  local CELLS = "#..# .#.. ...#"

  local function under(xml)
    return maps.drawn(maps.of('<objectgroup name="collision">' .. xml .. "</objectgroup>"))
  end

  it("come from a layer by its name, its property or its group, even when hidden", function()
    assert.equal(CELLS, maps.drawn(maps.of(maps.layer('name="COLLISION" visible="0"', maps.CSV))))
    assert.equal(CELLS, maps.drawn(maps.of(maps.layer('name="rocks"', maps.CSV, SOLID))))
    assert.equal(
      CELLS,
      maps.drawn(maps.of('<group name="walls">' .. maps.layer("", maps.CSV) .. "</group>"))
    )
    local soft = maps.layer('name="rocks"', maps.CSV, (SOLID:gsub("true", "false")))
    assert.equal(".... .... ....", maps.drawn(maps.of(soft)))
  end)

  it("come from a solid property in any case", function()
    local layer = maps.layer('name="rocks"', maps.CSV, (SOLID:gsub("solid", "Solid")))
    assert.equal(CELLS, maps.drawn(maps.of(layer)))
  end)

  it("move with their layer, to the nearest cell", function()
    local level = maps.of(maps.layer('name="walls" offsetx="9" offsety="-4"', maps.CSV))
    assert.equal(".#.. ..#. ....", maps.drawn(level))
    assert.equal(3, (level.map.layers[1]:tile(2, 1)))
  end)

  it("come from an object that is solid itself", function()
    local xml = '<objectgroup><object width="20" height="10">' .. SOLID .. "</object></objectgroup>"
    assert.equal("##.. .... ....", maps.drawn(maps.of(xml)))
  end)

  it("take the cells whose centres an object covers", function()
    assert.equal(".... .##. ....", under('<object x="10" y="10" width="20" height="10"/>'))
    assert.equal(".... .##. ....", under('<object x="8" y="9" width="24" height="13"/>'))
    assert.equal("#... #... ....", under('<object x="-90" y="-90" width="100" height="110"/>'))
    assert.equal(".#.. .#.. ....", under('<object x="20" width="20" height="10" rotation="90"/>'))
    local cup = '<object><polygon points="0,0 10,0 10,20 30,20 30,0 40,0 40,30 0,30"/></object>'
    assert.equal("#..# #..# ####", under(cup))
    assert.equal(".##. #### .##.", under('<object width="40" height="30"><ellipse/></object>'))
    assert.equal("#### #### ####", under('<object width="40" height="30"><capsule/></object>'))
  end)

  it("do not come from a line that goes round the outside of the map", function()
    local fence = '<object><polyline points="-9,-9 49,-9 49,39 -9,39"/></object>'
    assert.equal(".... .... ....", under(fence))
  end)

  it("do not leak where an object is thin", function()
    assert.equal("..#. ..#. ..#.", under('<object x="21" width="2" height="30"/>'))
    assert.equal(".... #### ....", under('<object y="17" width="40" height="2"/>'))
    assert.equal(".#.. .### ....", under('<object><polyline points="10,0 10,10 40,10"/></object>'))
    assert.equal(".... ...# ....", under('<object x="31" y="11"><point/></object>'))
  end)
end)

describe("the picture", function()
  local SHEET = [[<tileset firstgid="1" tilewidth="10" tileheight="20"><tileoffset x="5" y="0"/>
    <image source="t.png" width="20" height="40"/></tileset>]]

  local function box(sprite) return { sprite.x, sprite.y, sprite.width, sprite.height } end

  it("gives each tile its image and its part of it", function()
    local floor = maps.read("a/m.tmx", maps.SAMPLE).picture.layers[1]
    local sprite = floor.sprites[floor.grid.cells:byte(6)]
    assert.same({ "sets/t.png", 0xff00ffff }, { sprite.image, sprite.transparent })
    assert.same({ x = 1, y = 13, width = 10, height = 10 }, sprite.source)
    assert.same({ 0, 0, 1, 1 }, box(sprite))
    assert.is_true(floor.sprites[floor.grid.cells:byte(12)].flip_x)
  end)

  it("stands a tall tile on its cell, also when it is turned", function()
    local csv = ("4,%d,99,0,0,0,0,0,0,0,0,0"):format(0xa0000001)
    local tall, turned, unknown =
      table.unpack(maps.of(SHEET .. maps.layer("", csv)).picture.layers[1].sprites)
    assert.same({ 0.5, -1, 1, 2 }, box(tall))
    assert.same({ 1, -0.5, 1, 2 }, box(turned))
    assert.same({ math.pi / 2, false, false }, { turned.angle, turned.flip_x, turned.flip_y })
    assert.is_false(unknown)
  end)

  it("measures an image whose tileset does not", function()
    local tileset = '<tileset tilewidth="10" tileheight="10"><image source="t.png"/></tileset>'
    local level = maps.read("m.tmx", {
      ["m.tmx"] = maps.tmx(tileset .. maps.layer("", maps.CSV)),
      ["t.png"] = "\x89PNG\r\n\x1a\n" .. string.pack(">I4c4I4I4", 13, "IHDR", 20, 20),
    })
    local source = level.picture.layers[1].sprites[3].source
    assert.same({ x = 0, y = 10, width = 10, height = 10 }, source)
  end)

  it("leaves out what is hidden, and hands down tint and opacity", function()
    local layers = maps.of(SHEET .. [[
      <group visible="0">]] .. maps.layer("", maps.CSV) .. [[</group>
      <group opacity="0.5" tintcolor="#ff0000"><objectgroup opacity="0.5">
        <object gid="1" y="30"/><object gid="1" visible="0"/><object gid="1" y="20"/>
      </objectgroup></group>
      <imagelayer offsetx="10"><image source="sky.png" width="30" height="20"/></imagelayer>
    ]]).picture.layers
    assert.same({ 2, 0xff000040, 2 }, { #layers, layers[1].color, #layers[1].sprites })
    assert.same({ 0.5, 0, 1, 2 }, box(layers[1].sprites[1]))
    assert.same({ 1, 0, 3, 2 }, box(layers[2].sprites[1]))
  end)
end)
