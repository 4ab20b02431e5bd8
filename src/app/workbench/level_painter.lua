-- Paints a level: its tiles, walls, terrain and links.
local Tiles = require "wits.app.workbench.tiles"
local shapes = require "wits.app.workbench.shapes"
local theme = require "wits.app.workbench.theme"

-- By the values that `packing.walls` gives.
local PLAIN_WALLS = { theme.wall, theme.wall }
local CHANGES_OVER_TILES = { [2] = theme.wall, [3] = theme.floor }

local SHADES = { 0.5, 0.3, 0.7, 0.4, 0.6 } -- opacities, to tell terrains of one kind apart
local LINK = "ffffBB"
local RING, ARROW = 4, 11 -- points

---@class wits.LevelPainter
---@field private grid? wits.CellGrid
---@field private tiles? wits.Tiles
---@field private links string
---@field private colors integer[] by terrain
---@field private tints integer[] by terrain
local LevelPainter = {}
LevelPainter.__index = LevelPainter

---@return wits.LevelPainter
function LevelPainter.new() return setmetatable({ links = "" }, LevelPainter) end

---A terrain's colour says what it does.
---@param terrain wits.Terrain
local function color_of(terrain)
  local colors = theme.terrain
  if terrain.cost == math.huge then return terrain.opaque and colors.shut or colors.impassable end
  if terrain.opaque then return colors.opaque end
  if terrain.cost > 1 or terrain.speed < 1 then return colors.slow end
  return (terrain.cost < 1 or terrain.speed > 1) and colors.fast or colors.neutral
end

---@param level wits.LevelPicture
function LevelPainter:set(level)
  if level.picture ~= nil then self.tiles = level.picture and Tiles.new(level.picture) or nil end
  self.grid, self.links, self.colors, self.tints = level.grid, level.links, {}, {}
  local uses = {}
  for number, terrain in ipairs(level.terrains) do
    local color = color_of(terrain)
    uses[color] = (uses[color] or 0) % #SHADES + 1
    self.colors[number], self.tints[number] = color, theme.faded(color, SHADES[uses[color]])
  end
end

---@private
function LevelPainter:paint_cells(screen, view)
  local grid = assert(self.grid)
  local scale = view.scale * grid.cell
  local x, y = view.x + grid.left * scale, view.y + grid.top * scale
  local width, height = grid.width * scale, grid.height * scale
  local in_cells =
    { x = view.x, y = view.y, width = view.width, height = view.height, scale = scale }
  local tiled = self.tiles and self.tiles:draw(screen, in_cells, { x, y, width, height })
  if grid.changed or not tiled then
    local palette = tiled and CHANGES_OVER_TILES or PLAIN_WALLS
    screen:cells(grid.walls, grid.width, x, y, width, height, palette)
  end
  local terrain = tiled and grid.unpictured or grid.terrain
  if terrain then screen:cells(terrain, grid.width, x, y, width, height, self.tints) end
end

---@private
function LevelPainter:paint_links(screen, view)
  for at = 1, #self.links, LINK:packsize() do
    local x0, y0, x1, y1, terrain, one_way = LINK:unpack(self.links, at)
    x0, y0 = view.x + x0 * view.scale, view.y + y0 * view.scale
    x1, y1 = view.x + x1 * view.scale, view.y + y1 * view.scale
    local color = self.colors[terrain] or theme.link
    screen:line(x0, y0, x1, y1, theme.faded(color, 0.7), 2)
    screen:circle(x0, y0, RING, color, 2)
    if one_way == 1 then
      shapes.arrowhead(screen, x0, y0, x1, y1, ARROW, color)
    else
      screen:circle(x1, y1, RING, color, 2)
    end
  end
end

---@param screen wits.Image
---@param view wits.View
function LevelPainter:paint(screen, view)
  if self.grid then self:paint_cells(screen, view) end
  self:paint_links(screen, view)
end

return LevelPainter
