-- Which part of the world is on the screen: a view that fits the scene or that the scene asks for,
-- and on top of it the user's own pan and zoom.
local Framing = require "wits.app.workbench.framing"

local OPEN_MARGIN = 5.5 -- metres round the agents of a world with neither
local OVERSCAN = 0.12 -- the share of the view that a scene's camera may show beyond the floor
local EASING = 0.09 -- seconds
local LEAST_SCALE, MOST_SCALE = 1e-4, 4000

---The world's point (x, y) is on the screen at (view.x + x * scale, view.y + y * scale).
---@class wits.View
---@field x number
---@field y number
---@field scale number points to a metre
---@field width number
---@field height number

---@class wits.Camera
---@field view wits.View
---@field opening? wits.Rect the part of the view that shows the level, while it follows something
---@field private framing wits.Framing
---@field private base? { x: number, y: number, scale: number }
---@field private roamed? number[] the box that agents and routes have been seen in
---@field private offset { x: number, y: number, zoom: number }
---@field private before_reveal? { x: number, y: number } the user's pan, unless they panned since
local Camera = {}
Camera.__index = Camera

---@return wits.Camera
function Camera.new()
  local view = { x = 0, y = 0, scale = 1, width = 1, height = 1 }
  local offset = { x = 0, y = 0, zoom = 1 }
  return setmetatable({ view = view, offset = offset, framing = Framing.new() }, Camera)
end

---@param view wits.View
---@param point { x: number, y: number } in metres
---@return number x, number y in points
function Camera.on_screen(view, point)
  return view.x + point.x * view.scale, view.y + point.y * view.scale
end

local function clamp(value, low, high) return math.max(low, math.min(value, high)) end

local function union(a, b)
  if not (a and b) then return a or b end
  return { math.min(a[1], b[1]), math.min(a[2], b[2]), math.max(a[3], b[3]), math.max(a[4], b[4]) }
end

---Along one axis, where to centre a view of that span so that it stays on the floor.
local function held_to_floor(target, low, high, span)
  if target < low or target > high then return target end
  local middle, slack = (low + high) / 2, math.max(0, (high - low - span) / 2 + OVERSCAN * span)
  return clamp(target, middle - slack, middle + slack)
end

---@private
---@param picture wits.Picture
function Camera:goal(picture)
  local box, wanted, padding = picture.floor, picture.camera, 0
  if not box then
    -- A view that shrank again, or grew under a scene's own camera, would never be still.
    if not (wanted and self.roamed) then self.roamed = union(self.roamed, picture.extent) end
    box, padding = self.roamed or { -5, -5, 5, 5 }, 2 * OPEN_MARGIN
  end
  local across, down = box[3] - box[1] + padding, box[4] - box[2] + padding
  local scale, shift_x, shift_y = self.framing:fit(across, down)
  scale = clamp(scale * (wanted and wanted.zoom or 1), LEAST_SCALE, MOST_SCALE)
  local opening = self.opening
  if not (wanted and opening) then
    local x, y = (box[1] + box[3]) / 2, (box[2] + box[4]) / 2
    return { x = x - shift_x / scale, y = y - shift_y / scale, scale = scale }
  end
  local x, y = wanted.x, wanted.y
  if picture.floor and not wanted.exact then
    x = held_to_floor(x, box[1], box[3], opening.width / scale)
    y = held_to_floor(y, box[2], box[4], opening.height / scale)
  end
  shift_x = opening.x + (opening.width - self.view.width) / 2
  shift_y = opening.y + (opening.height - self.view.height) / 2
  return { x = x - shift_x / scale, y = y - shift_y / scale, scale = scale }
end

local function approach(value, goal, share, close_enough)
  return math.abs(goal - value) < close_enough and goal or value + (goal - value) * share
end

---@private
function Camera:aim()
  local base, offset, view = self.base, self.offset, self.view
  if not base then return end
  view.scale = base.scale * offset.zoom
  view.x = view.width / 2 - (base.x + offset.x) * view.scale
  view.y = view.height / 2 - (base.y + offset.y) * view.scale
end

---@param picture wits.Picture
---@param hud wits.HudBlock[] which the level keeps clear of
---@param elapsed number seconds since the last frame
function Camera:follow(picture, hud, width, height, elapsed)
  self.framing:reserve(hud, width, height)
  self.view.width, self.view.height = width, height
  self.opening = picture.camera and self.framing:opening()
  local goal = self:goal(picture)
  local base, share = self.base or goal, 1 - math.exp(-elapsed / EASING)
  self.base = {
    x = approach(base.x, goal.x, share, 0.02 / goal.scale),
    y = approach(base.y, goal.y, share, 0.02 / goal.scale),
    scale = approach(base.scale, goal.scale, share, goal.scale * 1e-4),
  }
  self:aim()
end

---@return number x, number y in metres, of a point on the screen
function Camera:to_world(x, y)
  local view = self.view
  return (x - view.x) / view.scale, (y - view.y) / view.scale
end

---Whether a point of the world is in view.
---@return boolean
function Camera:shows(x, y)
  local view = self.view
  local box = self.opening or { x = 0, y = 0, width = view.width, height = view.height }
  x, y = view.x + x * view.scale - box.x, view.y + y * view.scale - box.y
  return x > 0 and y > 0 and x < box.width and y < box.height
end

---Drags the world by so many points.
function Camera:pan(dx, dy)
  local offset, scale = self.offset, self.view.scale
  offset.x, offset.y = offset.x - dx / scale, offset.y - dy / scale
  self.before_reveal = nil
  self:aim()
end

---Zooms about a point on the screen, by default its centre.
---@param factor number
---@param x? number
---@param y? number
function Camera:zoom(factor, x, y)
  local view = self.view
  x, y = x or view.width / 2, y or view.height / 2
  local world_x, world_y = self:to_world(x, y)
  factor = clamp(view.scale * factor, LEAST_SCALE, MOST_SCALE) / view.scale
  self.offset.zoom = self.offset.zoom * factor
  self:aim()
  self:pan(x - (view.x + world_x * view.scale), y - (view.y + world_y * view.scale))
end

---Pans to a point of the world, unless it is well within the part of the view above `covered`.
---@param covered number points at the bottom that something hides
function Camera:reveal(x, y, covered)
  local view = self.view
  local height = view.height - covered
  local dx = view.width / 2 - (view.x + x * view.scale)
  local dy = height / 2 - (view.y + y * view.scale)
  local before = self.before_reveal or { x = self.offset.x, y = self.offset.y }
  self:pan(math.abs(dx) > view.width * 0.45 and dx or 0, math.abs(dy) > height * 0.42 and dy or 0)
  self.before_reveal = before
end

---@private
function Camera:ease_pan_to(x, y)
  local base, offset = self.base, self.offset
  if base then
    base.x, base.y = base.x + offset.x - x, base.y + offset.y - y
  end
  offset.x, offset.y, self.before_reveal = x, y, nil
end

---Eases back to where it was before `reveal`, unless the user has moved the view since.
function Camera:undo_reveal()
  local before = self.before_reveal
  if before then self:ease_pan_to(before.x, before.y) end
end

---Drops the user's pan, and eases from where it was.
function Camera:centre() self:ease_pan_to(0, 0) end

---Drops the user's pan and zoom, and fits the scene as it is now.
function Camera:reset()
  local base, offset = self.base, self.offset
  if base then
    self.base = { x = base.x + offset.x, y = base.y + offset.y, scale = base.scale * offset.zoom }
  end
  self.offset, self.roamed, self.framing = { x = 0, y = 0, zoom = 1 }, nil, Framing.new()
  self.before_reveal = nil
end

return Camera
