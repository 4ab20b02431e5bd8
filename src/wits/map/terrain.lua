-- The terrain that a Tiled map's `terrain` properties paint.
local codec = require "wits.codec"
local extent = require "wits.map.extent"
local misuse = require "wits.misuse"
local properties = require "wits.map.properties"
local raster = require "wits.map.raster"

local terrain = {}

---An object that paints the cells under it.
---@class wits.map.Patch
---@field object wits.MapObject
---@field node wits.map.Node
---@field terrain integer

---A world that declares no terrain leaves the property to its scripts.
---@param values table<string, any> the properties of a tile, layer or object
---@param node wits.map.Node takes the blame
---@param reading wits.map.Reading
---@return integer? number of the terrain that they name, if any
function terrain.named_in(values, node, reading)
  local name = reading.terrains[1] and properties.find(values, "terrain")
  if name == nil or name == "" then return nil end
  if type(name) ~= "string" then
    node:refuse("property 'terrain' is %s; expected a name", misuse.describe(name))
  end
  local names = {}
  for number, declared in ipairs(reading.terrains) do
    if declared.name == name then return number end
    names[number] = declared.name
  end
  node:locate_value(name)
  return node:refuse("%s", misuse.unknown("terrain", name, names))
end

---A tile's own terrain comes before its layer's.
---@param grid wits.map.Tiles
---@param of_layer integer?
---@param find_tile fun(gid: integer): wits.map.Tile?
---@param reading wits.map.Reading
---@return wits.map.Stencil? stencil nil if the layer paints nothing
function terrain.stencil(grid, of_layer, find_tile, reading)
  if not reading.terrains[1] then return nil end
  local values = { "\0" }
  for number, gid in ipairs(grid.palette) do
    local tile = find_tile(gid)
    local own = tile and tile.node and terrain.named_in(tile.properties, tile.node, reading)
    values[number + 1] = string.char(own or of_layer or 0)
  end
  local stencil = extent.union(nil, grid) --[[@as wits.map.Stencil]]
  stencil.cells, stencil.size, stencil.values = grid.cells, grid.size, table.concat(values)
  return stencil.values:find "[^\0]" and stencil or nil
end

---@param sources (wits.map.Stencil|wits.map.Patch)[] from the bottom up
---@param area wits.map.Extent
---@param reading wits.map.Reading
---@return string? cells the number of each cell's terrain; nil if there is none
function terrain.paint(sources, area, reading)
  local coats = {}
  for i, source in ipairs(sources) do
    if source.object then
      coats[i] = { value = source.terrain }
      raster.spend(source.object, area, source.node, reading)
      raster.add(source.object, area, coats[i])
    else
      coats[i] = source
    end
  end
  return coats[1] and codec.paint(area, coats)
end

return terrain
