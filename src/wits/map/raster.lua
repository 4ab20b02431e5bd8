-- The cells under an object: those whose centres it covers. Where it passes between two
-- neighbouring centres and covers neither, it takes the cell it lies in, so no thin wall leaks.
local raster = {}

local ceil, floor, max, min = math.ceil, math.floor, math.max, math.min

---Where the outline crosses each line of cell centres from `low` to `high`. The lines lie at whole
---and a half values of the coordinate `across`.
local function crossings_of(points, closed, along, across, low, high)
  local lines = {}
  for i = 1, closed and #points or #points - 1 do
    local from, to = points[i], points[i % #points + 1]
    if from[across] > to[across] then
      from, to = to, from
    end
    local slope = (to[along] - from[along]) / (to[across] - from[across])
    for line = max(low, ceil(from[across] - 0.5)), min(high, ceil(to[across] - 0.5) - 1) do
      local crossings = lines[line] or {}
      crossings[#crossings + 1] = from[along] + (line + 0.5 - from[across]) * slope
      lines[line] = crossings
    end
  end
  return lines
end

---Calls `covered(line, first, last)` for cells whose centres are inside, and `thin(line, cell)`.
local function sweep(lines, closed, covered, thin)
  local step = closed and 2 or 1
  for line, crossings in pairs(lines) do
    table.sort(crossings)
    for i = 1, #crossings, step do
      local from, to = crossings[i], crossings[i + step - 1]
      local first, last = ceil(from - 0.5), ceil(to - 0.5) - 1
      if first <= last then
        covered(line, first, last)
      else
        thin(line, floor((from + to) / 2))
      end
    end
  end
end

---A measure of the work that an object takes: the lines of the map that its outline can cross.
---@param object wits.MapObject
---@param area wits.map.Extent
---@return number
function raster.cost(object, area)
  local points, cost = object.points, 0
  for i, from in ipairs(points) do
    local to = points[i % #points + 1]
    cost = cost
      + min(math.abs(to.x - from.x), area.width)
      + min(math.abs(to.y - from.y), area.height)
  end
  return cost
end

---Adds the first and last cell of each run to `runs`, counted row by row through the area.
---@param object wits.MapObject
---@param area wits.map.Extent
---@param runs integer[]
function raster.add(object, area, runs)
  local points, closed, before = object.points, object.shape ~= "polyline", #runs
  local right, bottom = area.left + area.width - 1, area.top + area.height - 1
  local function add_run(row, first, last)
    first, last = max(first, area.left), min(last or first, right)
    if first > last or row < area.top or row > bottom then return end
    local start = (row - area.top) * area.width - area.left
    runs[#runs + 1] = start + first
    runs[#runs + 1] = start + last
  end

  sweep(crossings_of(points, closed, "x", "y", area.top, bottom), closed, add_run, add_run)
  local columns = crossings_of(points, closed, "y", "x", area.left, right)
  sweep(columns, closed, function() end, function(column, row) add_run(row, column) end)

  -- What crosses no line of centres lies round one corner of the grid, or is a point.
  if #runs > before or #points == 0 then return end
  local x, y = 0, 0
  for _, point in ipairs(points) do
    x, y = x + point.x, y + point.y
  end
  add_run(floor(y / #points), floor(x / #points))
end

return raster
