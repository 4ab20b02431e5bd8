-- The layers of a level's picture. src/types/level.lua describes them.
local placement = require "wits.map.placement"

local picture = {}

---@param placed wits.map.Placement
---@param x number the centre, in cells
---@param y number
---@param reading wits.map.Reading
---@return wits.map.Sprite|false
local function sprite_of(placed, x, y, reading)
  local tile = placed.tile
  if not tile.image or tile.width == 0 or tile.height == 0 then return false end
  local width = placed.width / (placed.turned and reading.tile_height or reading.tile_width)
  local height = placed.height / (placed.turned and reading.tile_width or reading.tile_height)
  return {
    image = tile.image,
    transparent = tile.tileset.transparent,
    source = tile.source,
    x = x - width / 2,
    y = y - height / 2,
    width = width,
    height = height,
    angle = placed.turned and math.pi / 2 or 0,
    flip_x = placed.flip_x,
    flip_y = placed.flip_y,
    opacity = 1,
  }
end

---@param tile wits.map.Tile
---@param reading wits.map.Reading
local function sprite_in_cell(tile, gid, left, top, reading)
  local placed = placement.in_cell(tile, gid, 0, 0, reading)
  local x, y = left + placed.x / reading.tile_width, top + placed.y / reading.tile_height
  return sprite_of(placed, x, y, reading)
end

---@param grid wits.map.Tiles before the setting's offset
---@param setting wits.map.Setting
---@param find_tile fun(gid: integer): wits.map.Tile?
---@param reading wits.map.Reading
---@return wits.map.PictureLayer
function picture.of_tiles(grid, setting, find_tile, reading)
  local left = grid.left + setting.x / reading.tile_width
  local top = grid.top + setting.y / reading.tile_height
  local sprites = {}
  for i, gid in ipairs(grid.palette) do
    local tile = find_tile(gid)
    sprites[i] = tile and sprite_in_cell(tile, gid, left, top, reading) or false
  end
  local cells = { width = grid.width, height = grid.height, size = grid.size, cells = grid.cells }
  return { color = setting.color, sprites = sprites, grid = cells }
end

---@param object wits.MapObject
---@param look wits.map.Look
---@param reading wits.map.Reading
---@return wits.map.Sprite|false
function picture.of_object(object, look, reading)
  local corners = object.points
  local x, y = (corners[1].x + corners[3].x) / 2, (corners[1].y + corners[3].y) / 2
  local sprite = sprite_of(look.placed, x, y, reading)
  if sprite then
    sprite.angle, sprite.opacity = sprite.angle + object.rotation, look.opacity
  end
  return sprite
end

---@param node wits.map.Node an image layer
---@param setting wits.map.Setting
---@param reading wits.map.Reading
---@return wits.map.PictureLayer
function picture.of_image(node, setting, reading)
  local sized = node:has("imagewidth") and node:has("imageheight")
  local sprite = {
    image = node:path("image"),
    transparent = node:color("transparentcolor", false) or nil,
    -- Before Tiled 0.15, x and y held the offset.
    x = (setting.x + node:number("x", 0)) / reading.tile_width,
    y = (setting.y + node:number("y", 0)) / reading.tile_height,
    width = sized and node:size("imagewidth") / reading.tile_width or nil,
    height = sized and node:size("imageheight") / reading.tile_height or nil,
    angle = 0,
    flip_x = false,
    flip_y = false,
    opacity = 1,
  }
  return { color = setting.color, sprites = { sprite } }
end

---Multiplies a colour by a tint and an opacity.
---@param color integer
---@param tint integer
---@param opacity number
---@return integer
function picture.shade(color, tint, opacity)
  local shaded = 0
  for shift = 0, 24, 8 do
    local share = (tint >> shift & 255) / 255 * (shift == 0 and opacity or 1)
    share = math.min(math.max(share, 0), 1)
    shaded = shaded | math.floor((color >> shift & 255) * share + 0.5) << shift
  end
  return shaded
end

return picture
