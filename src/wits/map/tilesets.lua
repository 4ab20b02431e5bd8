-- Tilesets, and the tile that a global id stands for.
local properties = require "wits.map.properties"

---@class wits.map.Tile
---@field tileset wits.map.Tileset
---@field node wits.map.Node? where its properties are written
---@field class string
---@field properties table<string, any>
---@field solid boolean? nil if its properties do not say
---@field collision wits.map.Node? the layer of objects from Tiled's collision editor
---@field shapes wits.map.Shape[]? those objects in pixels, read when the tile is first used
---@field width integer pixels
---@field height integer
---@field image string?
---@field source table? its part of the image

---@class wits.map.Tileset
---@field node wits.map.Node
---@field tiles table<integer, wits.map.Tile>
---@field image string?
---@field transparent integer?
---@field offset_x number pixels
---@field offset_y number
---@field alignment string
---@field fills_cell boolean
---@field keeps_aspect boolean

local tilesets = {}

---The bits of a global id that name the tile. Those above flip it.
tilesets.TILE_BITS = 0x0fffffff

-- The file's own count of columns is missing from old tilesets.
local function source_in_sheet(node, id, width, height)
  local margin, spacing = node:size("margin", 0), node:size("spacing", 0)
  local columns = node:size("columns", 0)
  if columns == 0 and width > 0 then
    columns = (node:size("imagewidth", 0) - margin + spacing) // (width + spacing)
  end
  if columns <= 0 or id >= node:size("tilecount", id + 1) then return nil end
  local x, y =
    margin + id % columns * (width + spacing), margin + id // columns * (height + spacing)
  if node:has("imageheight") and y + height > node:size("imageheight") then return nil end
  return { x = x, y = y, width = width, height = height }
end

---@param tileset wits.map.Tileset
---@param id integer
---@return wits.map.Tile
local function tile_of(tileset, id)
  if not tileset.tiles[id] then
    local width, height = tileset.node:size("tilewidth", 0), tileset.node:size("tileheight", 0)
    local source = tileset.image and source_in_sheet(tileset.node, id, width, height)
    tileset.tiles[id] = {
      tileset = tileset,
      class = "",
      properties = {},
      width = width,
      height = height,
      image = source and tileset.image,
      source = source,
    }
  end
  return tileset.tiles[id]
end

---@param tile wits.map.Tile
---@param node wits.map.Node
---@param key string? of the properties
local function set_properties(tile, node, key)
  local values = properties.read(node, key)
  tile.node, tile.properties, tile.solid = node, values, properties.are_solid(values)
end

---@param tile wits.map.Tile
---@param node wits.map.Node
local function describe(tile, node)
  tile.class = node:string("class", false) or node:string("type", "")
  set_properties(tile, node)
  local key = node:has("objectGroup") and "objectGroup" or "objectgroup" -- the first is Lua's
  tile.collision = node:has(key) and node:child(key) or nil
  if node:string("image", "") == "" then return end
  tile.image, tile.source = node:path("image"), nil
  tile.width = node:size("width", node:size("imagewidth", tile.width))
  tile.height = node:size("height", node:size("imageheight", tile.height))
  if node:has("x") then
    tile.source =
      { x = node:size("x"), y = node:size("y", 0), width = tile.width, height = tile.height }
  end
end

-- Before Tiled 1.2, JSON kept tiles and their properties in two tables, each keyed by id.
local function describe_by_key(tileset, node)
  local function id_of(key) return type(key) == "string" and tonumber(key, 10) or nil end
  local tiles, values = node:child("tiles"), node:child("tileproperties")
  for key in pairs(tiles.fields) do
    local id = id_of(key)
    if id then describe(tile_of(tileset, id), tiles:child(key)) end
  end
  for key in pairs(values.fields) do
    local id = id_of(key)
    if id then set_properties(tile_of(tileset, id), values, key) end
  end
end

-- Tiled's oldest tilesets do not give their image's size, but a PNG starts with it.
local function measure_image(node, path, reading)
  local size = (reading:try(path) or ""):match("^\x89PNG........IHDR(\0...\0...)")
  if size then
    node.fields.imagewidth, node.fields.imageheight = string.unpack(">I4I4", size)
  end
end

---@param node wits.map.Node
---@param reading wits.map.Reading
---@return wits.map.Tileset
local function build(node, reading)
  if node:has("source") then node:refuse("a tileset's file cannot refer to another") end
  local offset = node:child("tileoffset")
  local tileset = {
    node = node,
    tiles = {},
    image = node:string("image", "") ~= "" and node:path("image") or nil,
    transparent = node:color("transparentcolor", false) or nil,
    offset_x = offset:number("x", 0),
    offset_y = offset:number("y", 0),
    alignment = node:string("objectalignment", "unspecified"),
    fills_cell = node:string("tilerendersize", "tile") == "grid",
    keeps_aspect = node:string("fillmode", "stretch") == "preserve-aspect-fit",
  }
  if tileset.image and not node:has("columns") and not node:has("imagewidth") then
    measure_image(node, tileset.image, reading)
  end
  for _, tile in ipairs(node:children("tiles", "tile")) do
    describe(tile_of(tileset, tile:size("id")), tile)
  end
  describe_by_key(tileset, node)
  return tileset
end

---@param node wits.map.Node
---@param reading wits.map.Reading
---@return wits.map.Tileset?
local function resolve(node, reading)
  if node:has("source") then
    -- Tiled's own tiles for automapping are inside its executable.
    if node:string("source"):find("^q?r?c?:/") then return nil end
    return reading:load("tileset", node, "source", build)
  end
  -- An old Lua export names the file and also holds its content. A new one may name an export of
  -- the tileset too, which a game often ships alone.
  if not node:has("filename") or node:has("tilewidth") then return build(node, reading) end
  local use_export = node:has("exportfilename")
    and not reading.loaded.tileset[node:path("filename")]
    and not reading:try(node:path("filename"))
  return reading:load("tileset", node, use_export and "exportfilename" or "filename", build)
end

---Gives the function from a global id to its tile, which is nil if no tileset covers it.
---@param nodes wits.map.Node[] the tilesets of a map or a template
---@param reading wits.map.Reading
---@return fun(gid: integer): wits.map.Tile?
function tilesets.read(nodes, reading)
  local firsts, by_first = {}, {}
  for i, node in ipairs(nodes) do
    firsts[i] = node:size("firstgid", 1)
    by_first[firsts[i]] = resolve(node, reading)
  end
  table.sort(firsts)

  return function(gid)
    local id, low, high = gid & tilesets.TILE_BITS, 0, #firsts
    while low < high do
      local middle = (low + high + 1) // 2
      if firsts[middle] <= id then
        low = middle
      else
        high = middle - 1
      end
    end
    local tileset = by_first[firsts[low]]
    return tileset and tile_of(tileset, id - firsts[low])
  end
end

return tilesets
