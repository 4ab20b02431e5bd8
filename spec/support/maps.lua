-- Small maps written in place, and read without touching the disk.
local map = require "wits.map"

local maps = {}

function maps.try(path, files)
  return map.read(path, function(name) return files[name], "no such file" end)
end

function maps.read(path, files) return assert(maps.try(path, files)) end

---A 4 by 3 map of 10-pixel tiles.
function maps.tmx(body, attributes)
  attributes = attributes or 'orientation="orthogonal" width="4" height="3"'
  local format = '<?xml version="1.0" encoding="UTF-8"?>\n'
    .. '<map %s tilewidth="10" tileheight="10">\n%s\n</map>\n'
  return format:format(attributes, body)
end

function maps.of(body, attributes)
  return maps.read("m.tmx", { ["m.tmx"] = maps.tmx(body, attributes) })
end

function maps.layer(attributes, csv, inner)
  return ('<layer %s>%s<data encoding="csv">%s</data></layer>'):format(attributes, inner or "", csv)
end

---The walls as rows of # and dots, with a space between rows.
function maps.drawn(level)
  local cells = level.walls.cells:gsub(".", { ["\0"] = ".", ["\1"] = "#" })
  return (cells:gsub(("."):rep(level.walls.width), "%0 "):sub(1, -2))
end

---The tiles 1,0,0,2 / 0,3,0,0 / 0,0,0,1, the last one flipped, in each of Tiled's encodings.
maps.CSV = "1,0,0,2,\n0,3,0,0,\n0,0,0,2147483649"
maps.BASE64 = {
  [""] = "AQAAAAAAAAAAAAAAAgAAAAAAAAADAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAABAACA",
  zlib = "eJxjZEAAJijNzIAdMDIwNAAAAYAAiA==",
  gzip = "H4sIAAAAAAACA2NkQAAmKM3MgB0wMjA0AABAE3NpMAAAAA==",
  zstd = "KLUv/SAwlQAAUAEAAgADAAEAAIADUAIAamwB",
}

---One level in each format, with the files that it names.
maps.SAMPLE = {
  ["a/m.tmx"] = maps.tmx([[
<properties><property name="title" value="地牢 &amp; co"/></properties>
<tileset firstgid="1" source="../sets/t.tsx"/>
<group name="all" offsetx="10">
 <layer name="floor" width="4" height="3" offsetx="-10">
  <data encoding="base64" compression="zlib">]] .. maps.BASE64.zlib .. [[</data>
 </layer>
 <objectgroup name="things">
  <object id="1" name="route" type="patrol" x="5" y="5">
   <properties>
    <property name="speed" type="float" value="1.5"/>
    <property name="loop" type="bool" value="false"/>
    <property name="next" type="object" value="2"/>
    <property name="note">two
"lines"</property>
    <property name="kit" type="class">
     <properties><property name="ammo" type="int" value="3"/></properties>
    </property>
    <property name="path" type="list"><item type="int" value="7"/><item value="x"/></property>
   </properties>
   <polyline points="0,0 20,0 20,-5"/>
  </object>
  <object id="2" template="o.tx" x="0" y="20"/>
 </objectgroup>
</group>
<layer name="Walls"><data encoding="csv">0,1,0,0,0,0,0,0,0,0,0,0</data></layer>]]),
  ["a/m.tmj"] = [[
{ "type": "map", "orientation": "orthogonal", "width": 4, "height": 3,
  "tilewidth": 10, "tileheight": 10, "infinite": false,
  "properties": [{ "name": "title", "type": "string", "value": "\u5730\u7262 & co" }],
  "tilesets": [{ "firstgid": 1, "source": "..\/sets\/t.tsj" }],
  "layers": [{ "type": "group", "name": "all", "offsetx": 10, "layers": [
    { "type": "tilelayer", "name": "floor", "width": 4, "height": 3, "offsetx": -10,
      "encoding": "base64", "compression": "zstd", "data": "]] .. maps.BASE64.zstd .. [[" },
    { "type": "objectgroup", "name": "things", "objects": [
      { "id": 1, "name": "route", "class": "patrol", "x": 5, "y": 5,
        "polyline": [{ "x": 0, "y": 0 }, { "x": 20, "y": 0 }, { "x": 20, "y": -5 }],
        "properties": [
          { "name": "speed", "type": "float", "value": 1.5 },
          { "name": "loop", "type": "bool", "value": false },
          { "name": "next", "type": "object", "value": 2 },
          { "name": "note", "type": "string", "value": "two\n\"lines\"" },
          { "name": "kit", "type": "class", "value": { "ammo": 3 } },
          { "name": "path", "type": "list",
            "value": [{ "type": "int", "value": 7 }, { "type": "string", "value": "x" }] }] },
      { "id": 2, "template": "o.tx", "x": 0, "y": 20 }] }] },
    { "type": "tilelayer", "name": "Walls", "data": [0, 1, 0, 0,
      0, 0, 0, 0, 0, 0, 0, 0] }] }
]],
  ["a/m.lua"] = [==[
-- exported
return {
  orientation = "orthogonal", width = 4, height = 3, tilewidth = 10, tileheight = 10,
  properties = { ["title"] = "地牢 & co" },
  tilesets = { { name = "t", firstgid = 1, filename = "../sets/t.tsx" } },
  layers = {
    { type = "group", name = "all", offsetx = 10, properties = {}, layers = {
      { type = "tilelayer", name = "floor", x = 0, y = 0, width = 4, height = 3, offsetx = -10,
        encoding = "base64", compression = "gzip", data = "]==] .. maps.BASE64.gzip .. [==[" },
      { type = "objectgroup", name = "things", visible = true, objects = {
        { id = 1, name = "route", type = "patrol", shape = "polyline", x = 5, y = 5,
          polyline = { { x = 0, y = 0 }, { x = 2e1, y = 0 }, { x = 20, y = -5 } },
          properties = { ["speed"] = 1.5, ["loop"] = false, ["next"] = { id = 2 },
            ["note"] = "two\n\"lines\"", ["kit"] = { ["ammo"] = 3 }, ["path"] = { 7, [[x]] } } },
        --[[ templates arrive filled in ]]
        { id = 2, name = "crate", type = "", shape = "rectangle", x = 0, y = 20, gid = 1 },
      } } } },
    { type = "tilelayer", name = "Walls", encoding = "lua", data = {
      0, 1, 0, 0,
      0, 0, 0, 0,
      0, 0, 0, 0
    } }
  }
}
]==],
  ["a/m.map"] = "type octile\nheight 3\nwidth 4\nmap\n.@G.\nSTW.\n..O.\n",
  ["a/o.tx"] = [[
<template>
 <tileset firstgid="50" source="../sets/t.tsx"/>
 <object name="crate" gid="50"/>
</template>]],
  ["sets/t.tsx"] = [[
<tileset name="t" tilewidth="10" tileheight="10" margin="1" spacing="2" tilecount="4" columns="2">
 <image source="t.png" trans="ff00ff" width="24" height="24"/>
 <tile id="0" type="wood"/>
 <tile id="2"><properties><property name="solid" type="bool" value="true"/></properties></tile>
</tileset>]],
  ["sets/t.tsj"] = [[
{ "type": "tileset", "tilewidth": 10, "tileheight": 10, "margin": 1, "spacing": 2, "tilecount": 4,
  "columns": 2, "image": "t.png", "transparentcolor": "#ff00ff", "tiles": [
    { "id": 2, "properties": [{ "name": "solid", "type": "bool", "value": true }] }] }]],
}

---The sample's files, with some replaced.
function maps.sample_with(changes) return setmetatable(changes, { __index = maps.SAMPLE }) end

return maps
