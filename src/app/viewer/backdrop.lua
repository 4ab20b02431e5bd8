-- What lies under everything and seldom changes: the floor, the grid, and the level.
local Tiles = require "wits.app.viewer.tiles"
local image = require "wits.platform.image"
local theme = require "wits.app.viewer.theme"

local GRID_STEPS = { 1, 5, 10, 50, 100, 500, 1e3, 5e3, 1e4, 5e4, 1e5, 5e5 } -- metres
local CLOSEST_LINES = 7 -- points

-- A cell of a level's `walls` is 0 when free, 1 for a wall, 2 for one added, 3 for one taken away.
local PLAIN_WALLS = { theme.wall, theme.wall }
local CHANGES_OVER_TILES = { [2] = theme.wall, [3] = theme.floor }

---@class wits.Backdrop
---@field private kept? wits.Image
---@field private key? string what `kept` shows
---@field private walls? wits.WallGrid
---@field private tiles? wits.Tiles
local Backdrop = {}
Backdrop.__index = Backdrop

---@return wits.Backdrop
function Backdrop.new() return setmetatable({}, Backdrop) end

local function draw_lines(screen, view, spacing, color)
  local density = select(3, screen:size())
  local function snapped(at) return (at * density + 0.5) // 1 / density end
  local thickness = math.floor(density) / density
  for x = view.x % spacing, view.width, spacing do
    screen:box(snapped(x), 0, thickness, view.height, color)
  end
  for y = view.y % spacing, view.height, spacing do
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
  local walls = self.walls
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
  if not walls then return end

  local x, y, width, height = on_screen(view, walls.left, walls.top, walls.width, walls.height)
  local tiled = self.tiles and self.tiles:draw(screen, view, { x, y, width, height })
  if walls.changed or not tiled then
    screen:cells(
      walls.cells,
      walls.width,
      x,
      y,
      width,
      height,
      tiled and CHANGES_OVER_TILES or PLAIN_WALLS
    )
  end
end

---@param level wits.LevelSight
function Backdrop:set_level(level)
  self.walls, self.key = level.walls, nil
  if level.picture ~= nil then self.tiles = level.picture and Tiles.new(level.picture) or nil end
end

---@param screen wits.Image
---@param view wits.View
---@param floor? number[] the box that agents stay in
---@param with_grid boolean
function Backdrop:draw(screen, view, floor, with_grid)
  local width, height, density = screen:size()
  -- On whole pixels, so that tiles and lines keep their size as the view moves.
  local x, y = (view.x * density + 0.5) // 1 / density, (view.y * density + 0.5) // 1 / density
  local size = table.concat({ width, height, density }, " ")
  local key =
    table.concat({ size, x, y, view.scale, tostring(with_grid), table.unpack(floor or {}) }, " ")
  if key == self.key then return screen:copy(self.kept) end

  self:paint(
    screen,
    { x = x, y = y, scale = view.scale, width = width, height = height },
    floor,
    with_grid
  )
  if size ~= self.size then self.kept = image.new(width * density + 0.5, height * density + 0.5) end
  self.kept:copy(screen)
  self.key, self.size = key, size
end

return Backdrop
