-- Runs Graphviz in the background to lay a diagram out. It is given only blank boxes of the size
-- that each label has in the window's fonts, so no text of a scene's ever reaches it.
local dkjson = require "dkjson"
local filter = require "wits.os.filter"
local text = require "wits.app.workbench.text"
local theme = require "wits.app.workbench.theme"

local MOST_PARTS = 1000 -- boxes and arrows
local PATIENCE = 30 -- seconds
local BOX_WRAP, LABEL_WRAP, MOST_LINES = 190, 150, 4
local STEPS_PER_CURVE = 10
local POINTS_PER_INCH = 72

local PREAMBLE = [[
digraph {
graph [rankdir=%s, nodesep=%g, ranksep=%g, newrank=true]
node [shape=box, fixedsize=true, label=""]
edge [arrowsize=0.7]
]]
local BLANK =
  '<<table border="0" fixedsize="true" width="%d" height="%d"><tr><td></td></tr></table>>'
local WEIGHTS = { initial = 4, branch = 8 }

---@class wits.Caption
---@field lines string[]
---@field x number its centre
---@field y number
---@field width number
---@field height number

---@class wits.PlacedBox: wits.DiagramBox, wits.Caption

---@class wits.PlacedArrow: wits.DiagramArrow
---@field points number[] x, y, x, y, ...
---@field tip? number[]
---@field caption? wits.Caption
---@field tie? number[] x, y, x, y: from the caption's side to the curve

---@class wits.Layout
---@field boxes wits.PlacedBox[]
---@field arrows wits.PlacedArrow[]
---@field frames table[] each a wits.DiagramFrame and a wits.Caption, the outer ones first
---@field width? number once it is ready
---@field height? number
---@field problem? string
---@field source string its DOT
---@field private job? wits.TextFilter
---@field private deadline number
local Layout = {}
Layout.__index = Layout

---@param item table gets the lines of the label, and their size
local function measure(screen, item, label, widest, style)
  item.lines = text.wrap(screen, label, widest, style, MOST_LINES)
  item.width = math.ceil(text.widest(screen, item.lines, style))
  item.height = #item.lines * text.height(style)
  return item
end

---@private
function Layout:write_items(lines, frame, screen)
  for _, item in ipairs(frame) do
    if item.shape then
      measure(screen, item, item.label, BOX_WRAP, theme.row)
      item.width = item.shape == "start" and 10 or item.width + 22
      item.height = item.shape == "start" and 10 or item.height + 10
      local width, height = item.width / POINTS_PER_INCH, item.height / POINTS_PER_INCH
      table.insert(lines, ("%s [width=%.3f, height=%.3f]"):format(item.id, width, height))
      table.insert(self.boxes, item)
    else
      table.insert(self.frames, item)
      table.insert(lines, ("subgraph cluster_%s { id=%s"):format(item.id, item.id))
      self:write_items(lines, item, screen)
      table.insert(lines, "}")
    end
  end
end

---@private
function Layout:write_arrows(lines, screen)
  for position, arrow in ipairs(self.arrows) do
    local list = { "id=" .. position, "weight=" .. (WEIGHTS[arrow.kind] or 1) }
    if arrow.kind == "branch" then table.insert(list, "arrowhead=none, tailport=e, headport=w") end
    if arrow.label then
      arrow.caption = measure(screen, {}, arrow.label, LABEL_WRAP, theme.caption)
      table.insert(list, "label=" .. BLANK:format(arrow.caption.width + 8, arrow.caption.height))
    end
    table.insert(lines, ("%s -> %s [%s]"):format(arrow.from, arrow.to, table.concat(list, ", ")))
  end
end

local function count_items(frame)
  local count = #frame
  for _, item in ipairs(frame) do
    count = count + count_items(item)
  end
  return count
end

---@param frame wits.DiagramFrame what is in it is laid out, and the layout takes it over
---@param arrows wits.DiagramArrow[]
---@param sideways boolean for a tree
---@param screen wits.Image to measure text with
---@return wits.Layout
function Layout.new(frame, arrows, sideways, screen)
  local self = setmetatable({ boxes = {}, arrows = arrows, frames = {}, source = "" }, Layout)
  if count_items(frame) + #arrows > MOST_PARTS then
    self.problem = ("This has over %d boxes and arrows: too many to lay out."):format(MOST_PARTS)
    return self
  end
  local lines =
    { PREAMBLE:format(sideways and "LR, ordering=out" or "TB", 0.14, sideways and 0.45 or 0.22) }
  self:write_items(lines, frame, screen)
  self:write_arrows(lines, screen)
  self.source = table.concat(lines, "\n") .. "\n}\n"
  return self
end

---Graphviz has y upwards.
---@param list string? numbers, in pairs
---@return number[]
local function coordinates(list, height)
  local numbers = {}
  for word in (list or ""):gmatch("[-+]?[%d.]+[-+e%d]*") do
    table.insert(numbers, #numbers % 2 == 0 and tonumber(word) or height - tonumber(word))
  end
  return numbers
end

---@param control number[] the points of cubic Bézier curves, end to end
local function flattened(control)
  local points = { control[1], control[2] }
  for i = 1, #control - 7, 6 do
    for step = 1, STEPS_PER_CURVE do
      local t = step / STEPS_PER_CURVE
      local a, b, c, d = (1 - t) ^ 3, 3 * t * (1 - t) ^ 2, 3 * t ^ 2 * (1 - t), t ^ 3
      for j = i, i + 1 do
        table.insert(
          points,
          a * control[j] + b * control[j + 2] + c * control[j + 4] + d * control[j + 6]
        )
      end
    end
  end
  return points
end

---Where curves run close together, a caption alone could belong to either.
---@param caption wits.Caption
---@param points number[]
---@return number[]?
local function tie_of(caption, points)
  local tie, shortest = nil, math.huge
  for i = 1, #points - 3, 2 do
    local x0, y0, dx, dy = points[i], points[i + 1], points[i + 2], points[i + 3]
    dx, dy = dx - x0, dy - y0
    for side = -1, 1, 2 do
      local x, y = caption.x + side * (caption.width / 2 + 1), caption.y
      local along = ((x - x0) * dx + (y - y0) * dy) / math.max(dx * dx + dy * dy, 1e-9)
      along = math.max(0, math.min(along, 1))
      local near_x, near_y = x0 + along * dx, y0 + along * dy
      local distance = (near_x - x) ^ 2 + (near_y - y) ^ 2
      if distance < shortest then
        tie, shortest = { x, y, near_x, near_y }, distance
      end
    end
  end
  return tie
end

---@param arrow wits.PlacedArrow
local function place_arrow(arrow, edge, height)
  local tip, curve = (edge.pos or ""):match("^e,(%S+)(.*)")
  arrow.tip = tip and coordinates(tip, height)
  arrow.points = flattened(coordinates(curve or edge.pos, height))
  local caption, x, y = arrow.caption, table.unpack(coordinates(edge.lp, height))
  if caption and x then
    caption.x, caption.y = x, y
    arrow.tie = tie_of(caption, arrow.points)
  else
    arrow.caption = nil
  end
end

---@private
---@param graph table Graphviz's JSON
function Layout:place(graph)
  local width, height = graph.bb:match("([^,]+),([^,]+)$")
  width, height = tonumber(width), tonumber(height)
  local objects = {}
  for _, object in ipairs(graph.objects) do
    objects[object.id or object.name] = object
  end
  for _, box in ipairs(self.boxes) do
    box.x, box.y = table.unpack(coordinates(objects[box.id].pos, height))
  end
  for _, frame in ipairs(self.frames) do
    local x0, y1, x1, y0 = table.unpack(coordinates(objects[frame.id].bb, height))
    frame.x, frame.y, frame.width, frame.height = (x0 + x1) / 2, (y0 + y1) / 2, x1 - x0, y1 - y0
  end
  for _, edge in ipairs(graph.edges or {}) do
    place_arrow(self.arrows[tonumber(edge.id)], edge, height)
  end
  self.width, self.height = width, height
end

---Starts Graphviz, or takes what it has finished.
---@param now number
function Layout:poll(now)
  if self.width or self.problem then return end
  if not self.job then
    local job, reason = filter.start(self.source, "dot", "-Tjson0")
    self.job, self.deadline = job, now + PATIENCE
    if not job then self.problem = ("The diagram needs Graphviz (%s)."):format(reason) end
    return
  end
  local succeeded, output = self.job:poll()
  if succeeded == nil and now < self.deadline then return end
  self.job:close()
  if not (succeeded and pcall(self.place, self, (dkjson.decode(output)))) then
    self.problem = "Graphviz could not lay this out" .. (succeeded == nil and " in time." or ".")
  end
end

function Layout:close()
  if self.job then self.job:close() end
end

return Layout
