-- The `g` of a scene's `draw`. It only lists what was asked for; the client paints the list.
local color = require "wits.color"
local misuse = require "wits.misuse"

local MOST_SHAPES = 100000
local MOST_POINTS = 4096
local FARTHEST = 1e9
local INK = 0xE6EAF2FF

local PLACES = {
  "top_left",
  "top",
  "top_right",
  "left",
  "center",
  "right",
  "bottom_left",
  "bottom",
  "bottom_right",
}
local IS_PLACE = {}
for _, place in ipairs(PLACES) do
  IS_PLACE[place] = true
end

local COLOR, FILL = "string|table", "boolean|string|table"
local SHAPE_KEYS = { color = COLOR, fill = FILL, width = "number" }
local TEXT_KEYS = { color = COLOR, fill = FILL, size = "number" }
local HUD_KEYS = { color = COLOR, fill = FILL, size = "number", at = "string" }

---@class wits.Drawing
---@field shapes table[] each is `{ kind =, line =, fill =, width =, numbers... }`
---@field texts table[]
---@field hud table[]
---@field camera? { x: number, y: number, zoom: number, exact: boolean? }

-- src/wits/types/canvas.lua describes these methods.
local Canvas = {}

local METATABLE = { __name = "wits.canvas", __index = Canvas, __metatable = false }

---@type table<wits.Canvas, wits.Drawing>
local drawings = setmetatable({}, { __mode = "k" })

local function drawing_of(g, method)
  if drawings[g] then return drawings[g] end
  if debug.getmetatable(g) == METATABLE then misuse.raise("g can be used only during its draw") end
  misuse.raise("write g:%s(...), with a colon", method)
end

local function number(value, method, name, least, most)
  if type(value) ~= "number" or value - value ~= 0 then
    misuse.raise("g:%s: %s must be a finite number, not %s", method, name, misuse.describe(value))
  end
  least, most = least or -FARTHEST, most or FARTHEST
  if value < least or value > most then
    misuse.raise("g:%s: %s must be from %g to %g, not %g", method, name, least, most, value)
  end
  return value
end

local function position(spot, method, name)
  if type(spot) ~= "table" then
    misuse.raise(
      "g:%s: %s must be a point or an agent, not %s",
      method,
      name,
      misuse.describe(spot)
    )
  end
  if misuse.is_a(spot, "agent") then return spot:position() end
  local x, y = spot.x or spot[1], spot.y or spot[2]
  return number(x, method, "a point's x"), number(y, method, "a point's y")
end

local function paint(value, method)
  local rgba, reason = color.parse(value)
  return rgba or misuse.raise("g:%s: %s", method, reason)
end

local NO_STYLE = {}

local function checked_style(style, keys, method)
  if style == nil then return NO_STYLE end
  if type(style) ~= "table" then
    misuse.raise(
      "g:%s: the style must be a table like { color = 'red' }, not %s",
      method,
      type(style)
    )
  end
  for key, value in next, style do
    local fits = keys[key] and keys[key]:find(type(value), 1, true)
    if not fits then misuse.check_keys(style, keys, "g:" .. method) end
  end
  return style
end

local function append(list, item)
  if #list == MOST_SHAPES then misuse.raise("draw is over the limit of %d shapes", MOST_SHAPES) end
  list[#list + 1] = item
end

local function add_shape(drawing, kind, shape, style)
  style = checked_style(style, SHAPE_KEYS, kind)
  local ink = style.color and paint(style.color, kind) or INK
  local fill = style.fill
    and kind ~= "line"
    and (style.fill == true and ink or paint(style.fill, kind))
  local outlined = not fill or (style.color and style.fill ~= true)
  shape.kind, shape.fill, shape.line = kind, fill or nil, outlined and ink or nil
  shape.width = style.width and number(style.width, kind, "width", 0, 1000)
  append(drawing.shapes, shape)
end

local function styled_text(text, style, method)
  local kind = type(text)
  if kind ~= "string" and kind ~= "number" and kind ~= "boolean" then
    misuse.raise("g:%s: the text must be a string, not %s", method, kind)
  end
  return {
    text = tostring(text):sub(1, 4096),
    color = style.color and paint(style.color, method) or INK,
    fill = style.fill and (style.fill == true or paint(style.fill, method)),
    size = style.size and number(style.size, method, "size", 1, 200),
  }
end

function Canvas:circle(x, y, radius, style)
  add_shape(drawing_of(self, "circle"), "circle", {
    number(x, "circle", "x"),
    number(y, "circle", "y"),
    number(radius, "circle", "the radius", 0),
  }, style)
end

function Canvas:line(x0, y0, x1, y1, style)
  add_shape(drawing_of(self, "line"), "line", {
    number(x0, "line", "x0"),
    number(y0, "line", "y0"),
    number(x1, "line", "x1"),
    number(y1, "line", "y1"),
  }, style)
end

function Canvas:rect(x, y, width, height, style)
  local drawing = drawing_of(self, "rect")
  local x0, y0 = number(x, "rect", "x"), number(y, "rect", "y")
  local x1, y1 = x0 + number(width, "rect", "the width"), y0 + number(height, "rect", "the height")
  add_shape(drawing, "rect", { x0, y0, x1, y0, x1, y1, x0, y1 }, style)
end

function Canvas:polygon(points, style)
  local drawing, shape = drawing_of(self, "polygon"), {}
  if type(points) ~= "table" then
    misuse.raise("g:polygon: the points must be a list, not %s", type(points))
  end
  for i = 1, number(#points, "polygon", "the number of points", 0, MOST_POINTS) do
    shape[2 * i - 1], shape[2 * i] = position(points[i], "polygon", "each corner")
  end
  add_shape(drawing, "polygon", shape, style)
end

function Canvas:text(x, y, text, style)
  local drawing = drawing_of(self, "text")
  x, y = number(x, "text", "x"), number(y, "text", "y")
  local item = styled_text(text, checked_style(style, TEXT_KEYS, "text"), "text")
  item.x, item.y = x, y
  append(drawing.texts, item)
end

function Canvas:hud(text, style)
  local drawing = drawing_of(self, "hud")
  style = checked_style(style, HUD_KEYS, "hud")
  local item = styled_text(text, style, "hud")
  item.at = style.at or "top_left"
  if not IS_PLACE[item.at] then
    misuse.raise("g:hud: %s", misuse.unknown("place", item.at, PLACES))
  end
  append(drawing.hud, item)
end

function Canvas:camera(target, zoom, ...)
  local drawing = drawing_of(self, "camera")
  if type(target) == "number" then
    target, zoom = { target, zoom }, ...
  end
  local x, y = position(target, "camera", "the target")
  drawing.camera = { x = x, y = y, zoom = number(zoom or 1, "camera", "the zoom", 0.001, 1000) }
end

local canvas = {}

---Gives `draw` a canvas that lasts for the call.
---@param draw fun(g: wits.Canvas): boolean, string?, string?
---@return wits.Drawing drawing what was drawn, up to any error
---@return boolean ok
---@return string? message
---@return string? traceback
function canvas.record(draw)
  local g, drawing = setmetatable({}, METATABLE), { shapes = {}, texts = {}, hud = {} }
  drawings[g] = drawing
  local ok, message, traceback = draw(g)
  drawings[g] = nil
  return drawing, ok, message, traceback
end

return canvas
