-- Rectangles of cells.
local limits = require "wits.map.limits"

local extent = {}

---@param a wits.map.Extent?
---@param b wits.map.Extent
---@return wits.map.Extent
function extent.union(a, b)
  a = a or b
  local left, top = math.min(a.left, b.left), math.min(a.top, b.top)
  return {
    left = left,
    top = top,
    width = math.max(a.left + a.width, b.left + b.width) - left,
    height = math.max(a.top + a.height, b.top + b.height) - top,
  }
end

---The cells that some points reach into.
---@param points { x: number, y: number }[] at least one
---@return wits.map.Extent
function extent.around(points)
  local left, top, right, bottom = math.huge, math.huge, -math.huge, -math.huge
  for _, point in ipairs(points) do
    left, right = math.min(left, point.x), math.max(right, point.x)
    top, bottom = math.min(top, point.y), math.max(bottom, point.y)
  end
  left, top = math.floor(left), math.floor(top)
  return {
    left = left,
    top = top,
    width = math.max(1, math.ceil(right) - left),
    height = math.max(1, math.ceil(bottom) - top),
  }
end

---@param area wits.map.Extent
---@return string? why it is past a limit
function extent.fault(area)
  if area.width > limits.side or area.height > limits.side then
    local format = "%d by %d cells is past the limit of %d a side"
    return format:format(area.width, area.height, limits.side)
  end
  local reach = math.max(-area.left, -area.top, area.left + area.width, area.top + area.height)
  if reach > limits.reach then
    return ("a cell lies more than the limit of %d from the origin"):format(limits.reach)
  end
end

---@generic T: wits.map.Extent
---@param area T
---@param node wits.map.Node takes the blame
---@return T
function extent.check(area, node)
  local fault = extent.fault(area)
  if fault then node:refuse("%s", fault) end
  return area
end

return extent
