-- The layers of a level's picture. src/types/level.lua describes them.
local picture = {}

local FLIP_X, FLIP_Y, FLIP_DIAGONAL = 1 << 31, 1 << 30, 1 << 29

---A tile in a box of pixels, about the box's centre in metres.
---@param tile wits.map.Tile
---@param reading wits.map.Reading
---@return wits.map.Sprite|false
local function sprite_of(tile, gid, x, y, width, height, reading)
  if not tile.image or tile.width == 0 or tile.height == 0 then return false end
  if tile.tileset.keeps_aspect then
    local scale = math.min(width / tile.width, height / tile.height)
    width, height = tile.width * scale, tile.height * scale
  end
  local flip_x, flip_y, angle = gid & FLIP_X ~= 0, gid & FLIP_Y ~= 0, 0
  if gid & FLIP_DIAGONAL ~= 0 then
    flip_x, flip_y, angle = flip_y, not flip_x, math.pi / 2
    width, height = width / reading.tile_height, height / reading.tile_width
  else
    width, height = width / reading.tile_width, height / reading.tile_height
  end
  return {
    image = tile.image,
    transparent = tile.tileset.transparent,
    source = tile.source,
    x = x - width / 2,
    y = y - height / 2,
    width = width,
    height = height,
    angle = angle,
    flip_x = flip_x,
    flip_y = flip_y,
    opacity = 1,
  }
end

---A tile stands on the bottom left corner of its cell, whatever its size.
---@param tile wits.map.Tile
---@param reading wits.map.Reading
local function sprite_in_cell(tile, gid, left, top, reading)
  local tileset, width, height = tile.tileset, tile.width, tile.height
  if tileset.fills_cell then
    width, height = reading.tile_width, reading.tile_height
  end
  local diagonal = gid & FLIP_DIAGONAL ~= 0
  local x = left + (tileset.offset_x + (diagonal and height or width) / 2) / reading.tile_width
  local y = top + 1 + (tileset.offset_y - (diagonal and width or height) / 2) / reading.tile_height
  return sprite_of(tile, gid, x, y, width, height, reading)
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
  local tile, corners = look.tile, object.points
  local dx = tile.tileset.offset_x * object.width / math.max(tile.width, 1)
  local dy = tile.tileset.offset_y * object.height / math.max(tile.height, 1)
  local cosine, sine = math.cos(object.rotation), math.sin(object.rotation)
  local x = (corners[1].x + corners[3].x) / 2 + dx * cosine - dy * sine
  local y = (corners[1].y + corners[3].y) / 2 + dx * sine + dy * cosine
  local width, height = object.width * reading.tile_width, object.height * reading.tile_height
  local sprite = sprite_of(tile, look.gid, x, y, width, height, reading)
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
