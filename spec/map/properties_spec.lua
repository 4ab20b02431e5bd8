local maps = require "spec.support.maps"

describe("properties", function()
  local SIZE = { lua = "width = 1, height = 1, tilewidth = 8, tileheight = 8, layers = {}" }
  SIZE.json = SIZE.lua:gsub("(%a+) =", '"%1":')

  local FILES = {
    ["m.tmx"] = maps.tmx([[<properties>
      <property name="boss" type="object" value="4"/>
      <property name="key" type="class"><properties>
        <property name="id" type="int" value="12"/></properties></property>
      <property name="shop" type="list">
        <item type="class"><properties><property name="name" value="rope"/>
          <property name="type" value="int"/><property name="value" value="cheap"/>
        </properties></item>
        <item type="class"><properties><property name="id" type="int" value="5"/>
        </properties></item>
        <item type="list"><item type="object" value="4"/><item type="bool" value="false"/></item>
      </property></properties>]]),
    ["m.tmj"] = "{"
      .. SIZE.json
      .. [[, "properties": [
      { "name": "boss", "type": "object", "value": 4 },
      { "name": "key", "type": "class", "value": { "id": 12 } },
      { "name": "shop", "type": "list", "value": [
        { "type": "class", "value": { "name": "rope", "type": "int", "value": "cheap" } },
        { "type": "class", "value": { "id": 5 } },
        { "type": "list",
          "value": [{ "type": "object", "value": 4 }, { "type": "bool", "value": false }] }] }] }]],
    ["m.lua"] = "return {" .. SIZE.lua .. [[, properties = {
      ["boss"] = { id = 4 },
      ["key"] = { ["id"] = 12 },
      ["shop"] = {
        { ["name"] = "rope", ["type"] = "int", ["value"] = "cheap" },
        { ["id"] = 5 },
        { { id = 4 }, false } } } }]],
  }

  for path in pairs(FILES) do
    it(
      "in " .. path .. " keep members that are named like Tiled's own keys",
      function()
        assert.same({
          boss = 4,
          key = { id = 12 },
          shop = { { name = "rope", type = "int", value = "cheap" }, { id = 5 }, { 4, false } },
        }, maps.read(path, FILES).map.properties)
      end
    )
  end

  it("of an object replace its tile's class value whole", function()
    local function kit(member)
      local format = [[<properties><property name="kit" type="class"><properties>
        <property name="%s" type="int" value="1"/></properties></property></properties>]]
      return format:format(member)
    end
    local format = [[<tileset><tile id="0">%s</tile></tileset>
      <objectgroup><object gid="1">%s</object><object gid="1"/></objectgroup>]]
    local own, plain = table.unpack(maps.of(format:format(kit "keys", kit "ammo")).map.objects)
    assert.same({ { ammo = 1 }, { keys = 1 } }, { own.properties.kit, plain.properties.kit })
  end)
end)
