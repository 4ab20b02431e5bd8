-- The walls that a tile layer makes. A tile's footprint, the cells that it takes around its own, is
-- the same wherever it stands. So it is rasterised once here, and C repeats it over the layer.
local codec = require "wits.codec"
local objects = require "wits.map.objects"
local placement = require "wits.map.placement"
local raster = require "wits.map.raster"

local footprints = {}

local RUN = "i4i4i4"
local OWN_CELL = RUN:pack(0, 0, 0)

---@class wits.map.TileLayer
---@field node wits.map.Node
---@field grid wits.map.Tiles moved by the whole cells of the layer's offset
---@field x number the rest of that offset, in pixels
---@field y number
---@field solid boolean

---Along one axis, the cell under a picture that is nearest to the tile's own.
local function nearest_under(from, to)
  local first, last = raster.span(from, to)
  return math.min(math.max(0, first), last)
end

---Where the map lies, as seen from any cell of the grid. No footprint matters beyond that.
---@param grid wits.map.Extent
---@param area wits.map.Extent
---@return wits.map.Extent
local function window_of(grid, area)
  return {
    left = area.left - grid.left - grid.width + 1,
    top = area.top - grid.top - grid.height + 1,
    width = area.width + grid.width - 1,
    height = area.height + grid.height - 1,
  }
end

---@param layer wits.map.TileLayer
---@param placed wits.map.Placement
---@param window wits.map.Extent
---@param reading wits.map.Reading
---@return wits.map.Runs
local function runs_of(layer, placed, window, reading)
  local tile, runs = placed.tile, {}
  if layer.solid or tile.solid then
    local left, top, right, bottom = placement.edges(placed)
    local column = nearest_under(left / reading.tile_width, right / reading.tile_width)
    local row = nearest_under(top / reading.tile_height, bottom / reading.tile_height)
    raster.add_run(runs, window, row, column, column)
  end
  if tile.solid == false then return runs end
  local shapes =
    objects.collision_shapes(placed, { x = 0, y = 0, degrees = 0 }, layer.node, reading)
  for _, shape in ipairs(shapes) do
    raster.spend(shape, window, layer.node, reading)
    raster.add(shape, window, runs)
  end
  return runs
end

---Joins the runs that touch, so that no cell is painted twice.
---@param runs wits.map.Runs
---@return string packed
---@return integer cells
local function pack(runs)
  local sorted = {}
  for i = 1, #runs, 3 do
    sorted[#sorted + 1] = { row = runs[i], first = runs[i + 1], last = runs[i + 2] }
  end
  table.sort(
    sorted,
    function(a, b) return a.row < b.row or a.row == b.row and a.first < b.first end
  )
  local packed, cells = {}, 0
  for i, run in ipairs(sorted) do
    local following = sorted[i + 1]
    if following and following.row == run.row and following.first <= run.last + 1 then
      following.first, following.last = run.first, math.max(run.last, following.last)
    else
      packed[#packed + 1] = RUN:pack(run.row, run.first, run.last)
      cells = cells + run.last - run.first + 1
    end
  end
  return table.concat(packed), cells
end

---@param layer wits.map.TileLayer
---@param area wits.map.Extent the map's
---@param find_tile fun(gid: integer): wits.map.Tile?
---@param reading wits.map.Reading
---@return wits.map.Stencil? stencil nil if the layer makes no wall
function footprints.stencil(layer, area, find_tile, reading)
  local grid, window = layer.grid, window_of(layer.grid, area)
  local solid, others, uses = { "\0" }, {}, nil
  for number, gid in ipairs(grid.palette) do
    local tile, footprint, cells = find_tile(gid), layer.solid and OWN_CELL or "", 0
    if tile and (layer.solid or tile.solid or tile.collision) then
      local placed = placement.in_cell(tile, gid, layer.x, layer.y, reading)
      footprint, cells = pack(runs_of(layer, placed, window, reading))
    end
    solid[number + 1] = footprint == OWN_CELL and "\1" or "\0"
    if footprint ~= OWN_CELL and footprint ~= "" then
      others[number], uses = footprint, uses or codec.tally(grid, #grid.palette)
      reading:spend(layer.node, "cells under its tiles' collision shapes", cells * uses[number])
    end
  end
  local stencil = grid --[[@as wits.map.Stencil]]
  stencil.values, stencil.footprints = table.concat(solid), uses and others
  return (uses or stencil.values:find("\1")) and stencil or nil
end

return footprints
