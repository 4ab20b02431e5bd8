-- Reads a level from a Tiled or Moving AI map.
local Reading = require "wits.map.reading"
local limits = require "wits.map.limits"
local movingai = require "wits.map.movingai"
local refusal = require "wits.map.refusal"

local map = {}

---@param path string
---@param reading wits.map.Reading
---@return wits.map.Level
local function read_level(path, reading)
  local text, why = reading:try(path)
  if not text then return refusal.raise(path, nil, "cannot read the map: %s", why) end
  if Reading.extension(path) == "map" then return movingai(path, text) end
  return require "wits.map.tiled"(Reading.parse(path, text, "map"), reading)
end

---The readers measure in cells, and scripts in metres.
---@param level wits.map.Level
---@param cell number
---@param path string
local function convert_to_metres(level, cell, path)
  local walls = level.walls
  local reach =
    math.max(-walls.left, -walls.top, walls.left + walls.width, walls.top + walls.height)
  if reach * cell > limits.reach then
    local format = "with cells of %g m, the map reaches past the limit of %d m from the origin"
    refusal.raise(path, nil, format, cell, limits.reach)
  end
  local function scale(points)
    for _, point in ipairs(points) do
      point.x, point.y = point.x * cell, point.y * cell
    end
  end
  scale(level.map.objects)
  for _, object in ipairs(level.map.objects) do
    object.width, object.height = object.width * cell, object.height * cell
    scale(object.points)
  end
  for _, link in ipairs(level.links) do
    scale { link.from, link.to }
  end
end

---@param path string
---@param read wits.map.Read? gives the bytes of the map and of each file that it names
---@param terrains wits.Terrain[]? those that the world declares
---@param cell number? metres along a cell's side
---@return wits.map.Level? level
---@return string? why "file:line: cause", without the line where none is known
function map.read(path, read, terrains, cell)
  return refusal.catch(function()
    local level = read_level(path, Reading.new(read, terrains))
    if cell then convert_to_metres(level, cell, path) end
    return level
  end)
end

return map
