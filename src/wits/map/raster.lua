-- The cells under an object: those whose centres it covers. Where it passes between two
-- neighbouring centres and covers neither, it takes the cell it lies in, so no thin wall leaks.
local raster = {}

---@class wits.map.Shape
---@field shape string as for an object; all but a polyline are closed
---@field points { x: number, y: number }[]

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

---The cells that a stretch along a line of centres takes.
---@param from number
---@param to number
---@return integer first
---@return integer last
---@return boolean thin whether it covers no centre
function raster.span(from, to)
  local first, last = ceil(from - 0.5), ceil(to - 0.5) - 1
  if first <= last then return first, last, false end
  local cell = floor((from + to) / 2)
  return cell, cell, true
end

---Calls `visit(line, first, last, thin)` for each stretch of a line that is inside the outline.
local function sweep(lines, closed, visit)
  local step = closed and 2 or 1
  for line, crossings in pairs(lines) do
    table.sort(crossings)
    for i = 1, #crossings, step do
      visit(line, raster.span(crossings[i], crossings[i + step - 1]))
    end
  end
end

---Counts the work that a shape will take: the lines of the area that its outline can cross.
---@param shape wits.map.Shape|wits.MapObject
---@param area wits.map.Extent
---@param node wits.map.Node takes the blame
---@param reading wits.map.Reading
function raster.spend(shape, area, node, reading)
  local points, cost = shape.points, 0
  for i, from in ipairs(points) do
    local to = points[i % #points + 1]
    cost = cost
      + min(math.abs(to.x - from.x), area.width)
      + min(math.abs(to.y - from.y), area.height)
  end
  reading:spend(node, "metres of outline in its wall objects", cost)
end

---Adds the part of a run that is within the area.
---@param runs wits.map.Runs
---@param area wits.map.Extent
---@param row integer
---@param first integer
---@param last integer
function raster.add_run(runs, area, row, first, last)
  first, last = max(first, area.left), min(last, area.left + area.width - 1)
  if first > last or row < area.top or row >= area.top + area.height then return end
  local count = #runs
  runs[count + 1], runs[count + 2], runs[count + 3] = row, first, last
end

---Whether they are one point, or lie round one corner of the grid.
local function cross_no_centre_line(points)
  local column, row = ceil(points[1].x - 0.5), ceil(points[1].y - 0.5)
  for _, point in ipairs(points) do
    if ceil(point.x - 0.5) ~= column or ceil(point.y - 0.5) ~= row then return false end
  end
  return true
end

local function middle_cell(points)
  local x, y = 0, 0
  for _, point in ipairs(points) do
    x, y = x + point.x, y + point.y
  end
  return floor(x / #points), floor(y / #points)
end

---@param shape wits.map.Shape|wits.MapObject
---@param area wits.map.Extent
---@param runs wits.map.Runs
function raster.add(shape, area, runs)
  local points, closed = shape.points, shape.shape ~= "polyline"
  if #points > 0 and cross_no_centre_line(points) then
    local column, row = middle_cell(points)
    return raster.add_run(runs, area, row, column, column)
  end
  local rows = crossings_of(points, closed, "x", "y", area.top, area.top + area.height - 1)
  sweep(rows, closed, function(row, first, last) raster.add_run(runs, area, row, first, last) end)
  local columns = crossings_of(points, closed, "y", "x", area.left, area.left + area.width - 1)
  sweep(columns, closed, function(column, row, _, thin)
    if thin then raster.add_run(runs, area, row, column, column) end
  end)
end

return raster
