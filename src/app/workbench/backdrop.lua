-- What lies under everything and seldom changes: the floor, the grid, and the level.
local LevelPainter = require "wits.app.workbench.level_painter"
local image = require "wits.gfx.image"
local theme = require "wits.app.workbench.theme"

local GRID_STEPS = { 1, 5, 10, 50, 100, 500, 1e3, 5e3, 1e4, 5e4, 1e5, 5e5 } -- metres
local CLOSEST_LINES = 7 -- points

---@class wits.Backdrop
---@field private kept? wits.Image
---@field private key? string what `kept` shows
---@field private x integer where `kept` has the origin, in pixels
---@field private y integer
---@field private level wits.LevelPainter
local Backdrop = {}
Backdrop.__index = Backdrop

---@return wits.Backdrop
function Backdrop.new()
  local self = { x = 0, y = 0, level = LevelPainter.new() }
  return setmetatable(self, Backdrop)
end

local function draw_lines(screen, view, spacing, color)
  local density = select(3, screen:size())
  local function snapped(at) return (at * density + 0.500123) // 1 / density end
  local thickness = math.floor(density) / density
  for x = view.x % spacing - spacing, view.width, spacing do
    screen:box(snapped(x), 0, thickness, view.height, color)
  end
  for y = view.y % spacing - spacing, view.height, spacing do
    screen:box(0, snapped(y), view.width, thickness, color)
  end
end

---Coarser lines lie on finer ones, so they come out stronger.
local function draw_grid(screen, view)
  local drawn = 0
  for _, step in ipairs(GRID_STEPS) do
    local spacing = step * view.scale
    if spacing > CLOSEST_LINES and drawn < 3 then
      draw_lines(screen, view, spacing, theme.faded(theme.grid, (spacing - CLOSEST_LINES) / 12))
      drawn = drawn + 1
    end
  end
end

local function on_screen(view, x, y, width, height)
  return view.x + x * view.scale, view.y + y * view.scale, width * view.scale, height * view.scale
end

---@private
function Backdrop:paint(screen, view, floor, with_grid)
  if floor then
    local x, y, width, height =
      on_screen(view, floor[1], floor[2], floor[3] - floor[1], floor[4] - floor[2])
    screen:box(0, 0, view.width, view.height, theme.void)
    screen:box(x - 1.5, y - 1.5, width + 3, height + 3, theme.border, 2)
    screen:clip(x, y, width, height)
  end
  screen:box(0, 0, view.width, view.height, theme.floor)
  if with_grid then draw_grid(screen, view) end
  screen:clip()
  self.level:paint(screen, view)
end

---@param level wits.LevelPicture
function Backdrop:set_level(level)
  self.level:set(level)
  self.key = nil
end

local function whole(number) return math.floor(number + 0.5) end

---Paints only what the last frame did not have, which is little when the view follows someone.
---@param screen wits.Image
---@param view wits.View
---@param floor? number[] the box that agents stay in
---@param with_grid boolean
function Backdrop:draw(screen, view, floor, with_grid)
  local density = select(3, screen:size())
  -- In whole pixels, so that tiles and lines keep their size as the view moves.
  local x, y = whole(view.x * density), whole(view.y * density)
  local width, height = math.ceil(view.width * density), math.ceil(view.height * density)

  local function paint(target, left, top)
    local part = { x = (x - left) / density, y = (y - top) / density, scale = view.scale }
    part.width, part.height = target:size()
    self:paint(target, part, floor, with_grid)
  end
  local function paint_strip(left, top, strip_width, strip_height)
    local strip = image.new(strip_width, strip_height, density)
    paint(strip, left, top)
    screen:copy(strip, left, top)
  end

  local size = table.concat({ width, height, density }, " ")
  local key =
    table.concat({ size, view.scale, tostring(with_grid), table.unpack(floor or {}) }, " ")
  local dx, dy = x - self.x, y - self.y
  if key == self.key and math.abs(dx) < width / 4 and math.abs(dy) < height / 4 then
    screen:copy(self.kept, dx, dy)
    if dx == 0 and dy == 0 then return end
    if dx ~= 0 then paint_strip(dx > 0 and 0 or width + dx, 0, math.abs(dx), height) end
    if dy ~= 0 then paint_strip(0, dy > 0 and 0 or height + dy, width, math.abs(dy)) end
  else
    paint(screen, 0, 0)
  end
  if size ~= self.size then self.kept = image.new(width, height) end
  self.kept:copy(screen)
  self.key, self.size, self.x, self.y = key, size, x, y
end

return Backdrop
