-- The cells of a tile layer, from any of Tiled's encodings.
local codec = require "wits.codec"
local extent = require "wits.map.extent"

---A grid of places in a palette, with 0 for no tile.
---@class wits.map.Tiles: wits.map.Grid
---@field palette integer[] global ids, with their flips
---@field count integer cells that hold a tile

local tiles = {}

local GID_SIZE = 4
local ENCODINGS = { csv = codec.csv, lua = codec.csv, base64 = codec.base64 }
local COMPRESSIONS = { zlib = true, gzip = true, zstd = true }
local CELLS, TILES = "cells in its tile layers", "different tiles"

-- The parsers leave a list as text unless it has something other than digits in it.
local function text_of(chunk)
  if type(chunk.fields.data) ~= "table" then return chunk:string("data", "") end
  local numbers = {}
  for i, value in ipairs(chunk.fields.data) do
    numbers[i] = math.tointeger(value) or "?"
  end
  return table.concat(numbers, ",")
end

---@param layer wits.map.Node
---@param chunk wits.map.Node the layer itself, on a finite map
---@param count integer
---@return string
local function decode(layer, chunk, count)
  local encoding, compression = layer:string("encoding", "csv"), layer:string("compression", "")
  if not ENCODINGS[encoding] then layer:refuse("unknown encoding '%s'", encoding) end
  local bytes, why, lines = ENCODINGS[encoding](text_of(chunk), count * GID_SIZE)
  if bytes and encoding == "base64" and compression ~= "" then
    if not COMPRESSIONS[compression] then layer:refuse("unknown compression '%s'", compression) end
    bytes, why = codec.decompress(bytes, compression, count * GID_SIZE)
  end
  if chunk:has("data_line") then chunk.line = chunk:size("data_line") + (lines or 0) end
  if not bytes then return chunk:refuse("%s", why) end
  if #bytes ~= count * GID_SIZE then
    chunk:refuse("there are %d tiles where its size needs %d", #bytes // GID_SIZE, count)
  end
  return bytes
end

---@param layer wits.map.Node
---@param map wits.map.Node
---@return wits.map.Node[]
local function chunks_of(layer, map)
  if layer:has("chunks") then return layer:children("chunks") end
  if map:boolean("infinite", false) and not text_of(layer):find("%S") then return {} end
  return { layer }
end

---@param layer wits.map.Node
---@param map wits.map.Node
---@param reading wits.map.Reading
---@return wits.map.Tiles
function tiles.read(layer, map, reading)
  local nodes, chunks, area, cell_count = chunks_of(layer, map), {}, nil, 0
  for i, node in ipairs(nodes) do
    chunks[i] = extent.check({
      left = node:integer("x", 0),
      top = node:integer("y", 0),
      width = node:size("width", map:size("width", 0)),
      height = node:size("height", map:size("height", 0)),
      size = GID_SIZE,
    }, node)
    area = extent.union(area, chunks[i])
    cell_count = cell_count + chunks[i].width * chunks[i].height
  end
  area = extent.check(area or { left = 0, top = 0, width = 0, height = 0 }, layer)
  reading:spend(layer, CELLS, math.max(cell_count, area.width * area.height))
  for i, chunk in ipairs(chunks) do
    chunk.cells = decode(layer, nodes[i], chunk.width * chunk.height)
  end

  local grid = area --[[@as wits.map.Tiles]]
  local cells, size, palette, count = codec.index(chunks, area, reading.left[TILES])
  reading:spend(layer, TILES, cells and #palette or reading.left[TILES] + 1)
  grid.cells, grid.size, grid.palette, grid.count = assert(cells), size, palette, count
  return grid
end

---@param grid wits.map.Tiles
---@param column number
---@param row number
---@return integer? gid with its flips
function tiles.at(grid, column, row)
  local x, y = column - grid.left, row - grid.top
  if not (x >= 0 and x < grid.width and y >= 0 and y < grid.height) then return nil end
  local place = math.floor(y) * grid.width + math.floor(x)
  return grid.palette[string.unpack("<I" .. grid.size, grid.cells, place * grid.size + 1)]
end

return tiles
