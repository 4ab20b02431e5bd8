-- Paints routes, and the shapes of a scene's `draw`.
local theme = require "wits.app.workbench.theme"

local LINE_WIDTH = 1.5

---@return number[] coordinates x, y, x, y, ... in points
local function on_screen(view, coordinates)
  local result, x, y, scale = {}, view.x, view.y, view.scale
  for i = 1, #coordinates, 2 do
    result[i], result[i + 1] = x + coordinates[i] * scale, y + coordinates[i + 1] * scale
  end
  return result
end

local function stroke(screen, at, closed, color, width)
  local count = #at
  for i = 1, count - 3, 2 do
    screen:line(at[i], at[i + 1], at[i + 2], at[i + 3], color, width)
  end
  if closed and count > 4 then screen:line(at[count - 1], at[count], at[1], at[2], color, width) end
end

local painters = {}

function painters.circle(screen, view, shape, width)
  local x, y = view.x + shape[1] * view.scale, view.y + shape[2] * view.scale
  local radius = shape[3] * view.scale
  if shape.fill and radius > 0 then screen:circle(x, y, radius, shape.fill) end
  if shape.line and width > 0 then screen:circle(x, y, radius, shape.line, width) end
end

function painters.polygon(screen, view, shape, width)
  local at = on_screen(view, shape)
  if shape.fill then screen:polygon(at, shape.fill) end
  if shape.line then stroke(screen, at, true, shape.line, width) end
end

painters.line = painters.polygon

function painters.rect(screen, view, shape, width)
  local at = on_screen(view, shape)
  local x, y = math.min(at[1], at[5]), math.min(at[2], at[6])
  if shape.fill then
    screen:box(x, y, math.abs(at[5] - at[1]), math.abs(at[6] - at[2]), shape.fill)
  end
  if shape.line then stroke(screen, at, true, shape.line, width) end
end

local shapes = {}

---@param screen wits.Image
---@param view wits.View
---@param list table[] as in wits.Drawing
function shapes.draw(screen, view, list)
  for _, shape in ipairs(list) do
    painters[shape.kind](screen, view, shape, shape.width or LINE_WIDTH)
  end
end

---A route has a dot on each waypoint; a path round walls has one at its end.
---@param screen wits.Image
---@param view wits.View
---@param routes wits.RoutePicture[]
function shapes.draw_routes(screen, view, routes)
  for _, route in ipairs(routes) do
    local at = on_screen(view, route)
    local is_path = route.kind == "path"
    local color = theme.faded(route.color, is_path and 0.55 or 0.3)
    stroke(screen, at, route.kind == "loop", color, is_path and 1 or LINE_WIDTH)
    for i = is_path and #at - 1 or 1, #at, 2 do
      screen:circle(at[i], at[i + 1], is_path and 2 or 3, theme.faded(route.color, 0.7))
    end
  end
end

---A triangle with its tip at the end of a line on the screen.
---@param screen wits.Image
function shapes.arrowhead(screen, x0, y0, x1, y1, size, color)
  local length = math.sqrt((x1 - x0) ^ 2 + (y1 - y0) ^ 2)
  if length == 0 then return end
  local dx, dy = (x1 - x0) / length * size, (y1 - y0) / length * size
  local x, y = x1 - dx, y1 - dy
  screen:polygon({ x1, y1, x - dy * 0.42, y + dx * 0.42, x + dy * 0.42, y - dx * 0.42 }, color)
end

return shapes
