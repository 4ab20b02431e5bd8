-- Where Tiled draws a tile. The picture and the walls both ask here, so they cannot disagree.
local placement = {}

local FLIP_X, FLIP_Y, FLIP_DIAGONAL = 1 << 31, 1 << 30, 1 << 29

---A tile's image is scaled, flipped, and then perhaps turned, all about its centre. In pixels.
---@class wits.map.Placement
---@field tile wits.map.Tile
---@field x number the centre
---@field y number
---@field width number before the turn
---@field height number
---@field flip_x boolean
---@field flip_y boolean
---@field turned boolean a quarter turn clockwise

local function scale_of(size, original) return original > 0 and size / original or 1 end

---Fits a tile to a box, and moves it by its tileset's offset, which grows with the tile.
---@param tile wits.map.Tile
---@param gid integer with its flips
---@param left number
---@param bottom number
---@param width number
---@param height number
---@return wits.map.Placement
function placement.in_box(tile, gid, left, bottom, width, height)
  local flip_x, flip_y, turned = gid & FLIP_X ~= 0, gid & FLIP_Y ~= 0, gid & FLIP_DIAGONAL ~= 0
  local x, y = left + width / 2, bottom - height / 2
  if turned then
    x, y, flip_x, flip_y = left + height / 2, bottom - width / 2, flip_y, not flip_x
  end
  local scale_x, scale_y = scale_of(width, tile.width), scale_of(height, tile.height)
  if tile.tileset.keeps_aspect then
    scale_x = math.min(scale_x, scale_y)
    scale_y, width, height = scale_x, tile.width * scale_x, tile.height * scale_x
  end
  return {
    tile = tile,
    x = x + tile.tileset.offset_x * scale_x,
    y = y + tile.tileset.offset_y * scale_y,
    width = width,
    height = height,
    flip_x = flip_x,
    flip_y = flip_y,
    turned = turned,
  }
end

---In a layer, a tile stands on the bottom left corner of its cell, whatever its size.
---@param tile wits.map.Tile
---@param gid integer with its flips
---@param x number the cell's top left corner
---@param y number
---@param reading wits.map.Reading
---@return wits.map.Placement
function placement.in_cell(tile, gid, x, y, reading)
  local width, height = tile.width, tile.height
  if tile.tileset.fills_cell or width == 0 or height == 0 then
    width, height = reading.tile_width, reading.tile_height
  end
  return placement.in_box(tile, gid, x, y + reading.tile_height, width, height)
end

---@param placed wits.map.Placement
---@return number left
---@return number top
---@return number right
---@return number bottom
function placement.edges(placed)
  local across, down = placed.width / 2, placed.height / 2
  if placed.turned then
    across, down = down, across
  end
  return placed.x - across, placed.y - down, placed.x + across, placed.y + down
end

---Where some points of the tile's image are drawn.
---@param placed wits.map.Placement
---@param points { x: number, y: number }[]
---@return { x: number, y: number }[]
function placement.apply(placed, points)
  local tile, drawn = placed.tile, {}
  local scale_x = scale_of(placed.width, tile.width) * (placed.flip_x and -1 or 1)
  local scale_y = scale_of(placed.height, tile.height) * (placed.flip_y and -1 or 1)
  for i, point in ipairs(points) do
    local x, y = (point.x - tile.width / 2) * scale_x, (point.y - tile.height / 2) * scale_y
    if placed.turned then
      x, y = -y, x
    end
    drawn[i] = { x = placed.x + x, y = placed.y + y }
  end
  return drawn
end

return placement
