-- Draws a Tiled map with its own pictures.
local image = require "wits.gfx.image"
local lfs = require "lfs"
local shade = require("wits.map.picture").shade

local SMALLEST_TILE = 3 -- points; below it there are too many, and plain walls read better

---@class wits.Tiles
---@field private background? integer
---@field private layers table[] each with its `grid`, its `sprites` and the `box` that they cover
---@field private missing? boolean whether any picture is missing
---@field private found? boolean whether any picture exists
local Tiles = {}
Tiles.__index = Tiles

local function load(sprite, loaded)
  local key = tostring(sprite.transparent) .. " " .. sprite.image
  if loaded[key] == nil then
    local is_file = lfs.attributes(sprite.image, "mode") == "file"
    loaded[key] = is_file and image.load(sprite.image, sprite.transparent) or false
  end
  return loaded[key]
end

---Fills in what a sprite leaves to its picture.
---@param sprite table a wits.map.Sprite
local function complete(sprite, pixels, layer, picture)
  local width, height = pixels:size()
  sprite.pixels, sprite.tint = pixels, shade(layer.color, 0xFFFFFFFF, sprite.opacity)
  sprite.source = sprite.source or { x = 0, y = 0, width = width, height = height }
  sprite.width = sprite.width or width / picture.tile_width
  sprite.height = sprite.height or height / picture.tile_height

  local box, reach = layer.box, math.max(sprite.width, sprite.height) / 2
  local x, y = sprite.x + sprite.width / 2, sprite.y + sprite.height / 2
  box[1], box[2] = math.min(box[1], x - reach), math.min(box[2], y - reach)
  box[3], box[4] = math.max(box[3], x + reach), math.max(box[4], y + reach)
end

---@param picture wits.map.Picture which it takes over
---@return wits.Tiles
function Tiles.new(picture)
  local self = {
    background = picture.background,
    layers = picture.layers --[[@as table[] ]],
  }
  local loaded = {}
  for _, layer in ipairs(self.layers) do
    layer.box = { math.huge, math.huge, -math.huge, -math.huge }
    for i, sprite in ipairs(layer.sprites) do
      local pixels = sprite and load(sprite, loaded)
      if pixels then complete(sprite, pixels, layer, picture) end
      layer.sprites[i] = pixels and sprite
      self.found, self.missing =
        self.found or pixels and true, self.missing or sprite and not pixels
    end
  end
  return setmetatable(self, Tiles)
end

local function draw_sprite(screen, view, sprite, column, row)
  local scale, part = view.scale, sprite.source
  local x, y = view.x + (sprite.x + column) * scale, view.y + (sprite.y + row) * scale
  -- stylua: ignore
  screen:image(sprite.pixels, x, y, sprite.width * scale, sprite.height * scale, sprite.tint,
    part.x, part.y, part.width, part.height, sprite.angle, sprite.flip_x, sprite.flip_y)
end

---The first and last column or row whose sprites, which lie from `low` to `high`, may be in view.
local function in_view(origin, size, scale, low, high, count)
  local first, last = (-1 - origin) / scale - high, (size + 1 - origin) / scale - low
  return math.ceil(math.max(first, 0)), math.floor(math.min(last, count - 1))
end

local function draw_grid(screen, view, layer)
  local grid, box, sprites = layer.grid, layer.box, layer.sprites
  local format = "<I" .. grid.size
  local left, right = in_view(view.x, view.width, view.scale, box[1], box[3], grid.width)
  local top, bottom = in_view(view.y, view.height, view.scale, box[2], box[4], grid.height)
  for row = top, bottom do
    for column = left, right do
      local sprite = sprites[format:unpack(grid.cells, (row * grid.width + column) * grid.size + 1)]
      if sprite then draw_sprite(screen, view, sprite, column, row) end
    end
  end
end

---@param screen wits.Image
---@param view wits.View
---@param map_box number[] x, y, width and height on the screen
---@return boolean whole whether it drew all that the map shows, and so its walls too
function Tiles:draw(screen, view, map_box)
  if not self.found or view.scale < SMALLEST_TILE then return false end
  local x, y, width, height = table.unpack(map_box)
  if self.background then screen:box(x, y, width, height, self.background) end
  for _, layer in ipairs(self.layers) do
    if not layer.grid then
      for _, sprite in ipairs(layer.sprites) do
        if sprite then draw_sprite(screen, view, sprite, 0, 0) end
      end
    elseif layer.box[1] < math.huge then
      draw_grid(screen, view, layer)
    end
  end
  return not self.missing
end

return Tiles
