local limits = require "wits.map.limits"
local maps = require "spec.support.maps"
local trials = require "spec.support.trials"

local function refusal(path, text, files)
  files = files or {}
  files[path] = text
  local level, why = maps.try(path, files)
  assert.is_nil(level)
  return why
end

local function packed(compression, text, size)
  local format = '<layer name="a" %s><data encoding="base64" compression="%s">%s</data></layer>'
  return maps.tmx(format:format(size or "", compression, text))
end

local function objects(xml) return maps.tmx("<objectgroup>" .. xml .. "</objectgroup>") end

local HEADER =
  '"orientation": "orthogonal", "width": 1, "height": 1, "tilewidth": 8, "tileheight": 8'
local GRID = "type octile\nheight 2\nwidth 2\nmap\n"

local CASES = {
  { "m.tmx:2: the map is isometric; only orthogonal", maps.tmx("", 'orientation="isometric"') },
  { "m.tmx:3: cannot read the tileset t.tsx: no such file", maps.tmx('<tileset source="t.tsx"/>') },
  {
    "m.tmx:3: object 7: cannot read the template o.tx",
    objects('<object id="7" template="o.tx"/>'),
  },
  { "m.tmx:1: expected a Tiled map, found 'tileset'", "<tileset/>" },
  { "m.tmx: cannot read the map: the file is empty", "" },
  { "m.tmx:3: not valid XML", maps.tmx("<layer>"):sub(1, -9) },
  { "m.tmx:1: not valid XML: a DOCTYPE may not", '<!DOCTYPE map [<!ENTITY a "b">]><map>&a;</map>' },
  { "m.tmx:3: not valid XML: the nesting is too deep", maps.tmx(("<group>"):rep(500)) },
  {
    "m.tmx:3: object 'a': 'x' is 'left'; expected a number",
    objects('<object name="a" x="left"/>'),
  },
  { "m.tmx:3: it lies more than the limit of 1000000", objects('<object x="2e7"/>') },
  { "m.tmx:5: a tile's number is not valid", maps.tmx(maps.layer("", "1,\n2,\n-3")) },
  { "m.tmx:3: a tile's number is not valid", maps.tmx(maps.layer("", "4294967296")) },
  { "m.tmx:3: there are 2 tiles where its size needs 12", maps.tmx(maps.layer("", "1,2")) },
  { "m.tmx:5: there are more tiles than", maps.tmx(maps.layer("", maps.CSV .. ",1")) },
  { "m.tmx:3: layer 'a': the data is not base64", packed("", "AA?A") },
  { "m.tmx:3: layer 'a': unknown compression 'lzma'", packed("lzma", "AAAA") },
  { "m.tmx:3: layer 'a': the compressed data is cut", packed("zlib", maps.BASE64.zlib:sub(1, 16)) },
  { "m.tmx:3: layer 'a': the compressed data is cut", packed("zstd", maps.BASE64.zstd:sub(1, 16)) },
  {
    "m.tmx:3: layer 'a': there are more tiles than",
    packed("gzip", maps.BASE64.gzip, 'width="1"'),
  },
  {
    "m.tmx:3: layer 'a': there are more tiles than",
    packed("zstd", maps.BASE64.zstd, 'width="1"'),
  },
  { "m.tmx:3: layer 'a': 4097 by 3 cells is past the limit", packed("zlib", "", 'width="4097"') },
  {
    "m.tmx:2: 1 by 9000 cells is past",
    maps.tmx("", 'orientation="orthogonal" width="1" height="9000"'),
  },
  { "m.tmx:3: 5004 by 3 cells is past", maps.tmx(maps.layer("", '<chunk/><chunk x="5000"/>')) },
  { "m.tmj:2: not valid JSON: unterminated", '{ "layers":\n[' },
  { "m.tmj: not valid JSON: expected one object", "{} {}" },
  { "m.tmj: not valid JSON: the nesting is too deep", ("["):rep(101) .. ("]"):rep(101) },
  { "m.tmj: not valid JSON: the nesting is too deep", ("["):rep(300000) },
  { "m.tmj: 'layers' holds 5", "{" .. HEADER .. ', "layers": [5] }' },
  { "m.json: this is not a Tiled map", '{ "name": "a package" }' },
  { "m.lua:1: not a Lua export from Tiled: expected 'return {'", "while true do end" },
  { "m.lua:2: not a Lua export from Tiled: expected a table,", "return {\nwidth = os.exit() }" },
  { "m.lua:1: not a Lua export from Tiled: expected ',' or '}'", 'return { "a" .. "b" }' },
  { "m.lua:1: not a Lua export from Tiled: a string is cut short", 'return { "a }' },
  { "m.lua:1: not a Lua export from Tiled: it ends too soon", "return { a = 1," },
  { "m.lua:1: not a Lua export from Tiled: the nesting is too deep", "return " .. ("{"):rep(500) },
  {
    "m.lua:2: object 4: the export has lost the tile that its template gives it. "
      .. 'Turn on "Detach templates"',
    [[return { width = 1, height = 1, tilewidth = 8, tileheight = 8, layers = {
      { type = "objectgroup", objects = { { id = 4, shape = "rectangle", gid = 0 } } } } }]],
  },
  {
    "m.tmx:4: tile 0: collision shapes must be on an orthogonal grid",
    maps.tmx([[<tileset><grid orientation="isometric"/><tile id="0"><objectgroup>
      <object/></objectgroup></tile></tileset>]] .. maps.layer("", maps.CSV)),
  },
  { "m.map:1: not a Moving AI map", "{\n" },
  { "m.map:6: the map ends after 1 of 2 rows", GRID .. "..\n" },
  { "m.map:6: this row has 3 cells, but the width is 2", GRID .. "..\n...\n" },
  { "m.map:7: more rows than the height of 2", GRID .. "..\n..\n..\n" },
  { "m.map: 2 by 99999 cells is past the limit", (GRID:gsub("height 2", "height 99999")) },
  { "m.png: expected a map with the extension .tmx", "PNG" },
}

describe("a bad map", function()
  for _, case in ipairs(CASES) do
    local expected, text = table.unpack(case)
    it("gives " .. expected, function()
      local path = expected:match("^[^:]*")
      assert.equal(expected, refusal(path, text):sub(1, #expected))
    end)
  end

  it("cannot make files refer to each other for ever", function()
    local files = {
      ["o.tx"] = '<template><object template="o.tx"/></template>',
      ["t.tsx"] = '<tileset source="t.tsx"/>',
    }
    local why = refusal("m.tmx", objects('<object template="o.tx"/>'), files)
    assert.equal("o.tx:1: a template cannot use a template", why)
    why = refusal("m.tmx", maps.tmx('<tileset source="t.tsx"/>'), files)
    assert.equal("t.tsx:1: a tileset's file cannot refer to another", why)
  end)

  for total, most in pairs(limits.totals) do
    it("is refused past the limit of " .. total, function()
      finally(function() limits.totals[total] = most end)
      limits.totals[total] = 3
      local wall = '<objectgroup name="walls"><object width="20" height="20"/></objectgroup>'
      local tileset = [[<tileset tilewidth="10" tileheight="10"><tile id="0">
        <objectgroup><object width="20" height="10"/></objectgroup></tile></tileset>]]
      local why = refusal("m.tmx", maps.tmx(tileset .. maps.layer("", maps.CSV) .. wall))
      assert.matches("^m.tmx:%d: .*the map has more than the limit of 3 " .. total .. "$", why)
    end)
  end
end)

describe("a damaged file", function()
  local ROUNDS = trials(120)
  local WORDS =
    { "-1", "0", "0.5", "1e308", "1e999", "4294967295", "4095", "true", "null", '""', "{}", "[]" }
  local MAP_OF = { ["a/o.tx"] = "a/m.tmj", ["sets/t.tsx"] = "a/m.lua", ["sets/t.tsj"] = "a/m.tmj" }

  -- Swapping whole words keeps the syntax sound, and so reaches the code behind the parsers.
  local function damaged(text)
    local at = math.random(#text + 1)
    local first, last = text:find("[%w.]+", at)
    local way = math.random(8)
    if way == 1 or not first then return text:sub(1, at - 1) end
    if way == 2 then
      return text:sub(1, at - 1) .. string.char(math.random(0, 255)) .. text:sub(at + 1)
    end
    if way == 3 then return text:sub(1, at) .. text:sub(math.random(#text)) end
    first = text:sub(1, first):find("[%w.]+$")
    local word = way < 6 and text:match("%f[%w][%w.]+", math.random(#text))
      or WORDS[math.random(#WORDS)]
    return text:sub(1, first - 1) .. word .. text:sub(last + 1)
  end

  for file, text in pairs(maps.SAMPLE) do
    it(file .. " is read or refused, and never raises", function()
      math.randomseed(#text)
      for round = 1, ROUNDS do
        local changed = round % 2 == 0 and damaged(text) or damaged(damaged(text))
        local ok, level, why =
          pcall(maps.try, MAP_OF[file] or file, maps.sample_with { [file] = changed })
        assert(ok, ("%s\nin:\n%s"):format(level, changed))
        assert(
          level and #level.walls.cells == level.map.width * level.map.height or why:find("^.-: .")
        )
      end
    end)
  end
end)
