-- The words on a level. A scene's own text goes where the scene put it. Agents' labels and the
-- overlays' notes then each take the first free side of what they name, or are left out.
local text = require "wits.app.workbench.text"
local text_block = require "wits.app.workbench.text_block"
local theme = require "wits.app.workbench.theme"

local UNCROWDED = 24 -- about this many labels stay when there are more
local SAID_WITHIN, MOST_COMPARED = 80, 200 -- points, and texts
local WIDEST_LABEL = 200 -- points
local PADDING, GAP, SMALLEST_RADIUS = 6, 5, 3 -- points
local SIDES = { { 0, 1 }, { 0, -1 }, { 1, 0 }, { -1, 0 } } -- below, above, right and left

---Words about a circle in the world.
---@class wits.Note
---@field x number
---@field y number
---@field radius number
---@field text? string
---@field color? integer
---@field is_name? boolean

---@class wits.Captions
---@field private screen wits.Image
---@field private view wits.View
---@field private texts table[] the scene's
---@field private taken wits.Rect[]
---@field private fitted table<string, { [1]: string, [2]: number }> as a crowd's labels repeat
local Captions = {}
Captions.__index = Captions

---For one frame.
---@param screen wits.Image
---@param view wits.View
---@param hud wits.Rect[]
---@return wits.Captions
function Captions.new(screen, view, hud)
  local taken = table.move(hud, 1, #hud, 1, {})
  local self = { screen = screen, view = view, texts = {}, taken = taken, fitted = {} }
  return setmetatable(self, Captions)
end

---@param texts table[] as in wits.Drawing
function Captions:draw_texts(texts)
  local screen, view = self.screen, self.view
  self.texts = texts
  for _, item in ipairs(texts) do
    local x, y = view.x + item.x * view.scale, view.y + item.y * view.scale
    local reach = #item.text * (item.size or theme.body.size)
    if x > -reach and y > -reach and x < view.width + reach and y < view.height + reach then
      local block = text_block.lay_out(screen, { item }, 4 * view.height, 1) --[[@as table]]
      block.x, block.y = x - block.width / 2, y - block.height / 2
      text_block.draw(screen, block, block.x, block.y, 0.5)
      if #self.taken < MOST_COMPARED then table.insert(self.taken, block) end
    end
  end
end

---@param boxes wits.Rect[]
local function overlaps(boxes, x, y, width, height)
  for i = 1, #boxes do
    local box = boxes[i]
    local across = x < box.x + box.width and box.x < x + width
    if across and y < box.y + box.height and box.y < y + height then return true end
  end
  return false
end

---Whether the scene's own text says the same right beside the agent.
local function is_said(label, texts, scale)
  local reach = label.radius + SAID_WITHIN / scale
  for i = 1, math.min(#texts, MOST_COMPARED) do
    local item = texts[i]
    local near = math.abs(item.x - label.x) < reach and math.abs(item.y - label.y) < reach
    if near and item.text:find(label.text, 1, true) then return true end
  end
  return false
end

---@param note wits.Note|wits.Label
---@return number x, number y, number radius in points
local function circle_of(view, note)
  local radius = math.max(note.radius * view.scale, SMALLEST_RADIUS)
  return view.x + note.x * view.scale, view.y + note.y * view.scale, radius
end

---@private
---@param note wits.Note
---@param bodies wits.Rect[] that it must not hide
---@return wits.Rect?
function Captions:find_room(note, width, height, bodies)
  local view = self.view
  local middle_x, middle_y, radius = circle_of(view, note)
  for _, side in ipairs(SIDES) do
    local x = middle_x + side[1] * (radius + GAP + width / 2) - width / 2
    local y = middle_y + side[2] * (radius + GAP + height / 2) - height / 2
    local in_view = x + width > 0 and x < view.width and y >= 0 and y + height <= view.height
    if side[1] == 0 then x = math.max(0, math.min(x, view.width - width)) end
    local hides = overlaps(self.taken, x, y, width, height) or overlaps(bodies, x, y, width, height)
    if in_view and not hides then return { x = x, y = y, width = width, height = height } end
  end
end

---@private
---@param note wits.Note
---@param bodies wits.Rect[]
---@return boolean drawn
function Captions:draw_note(note, bodies)
  local screen, style, whole = self.screen, theme.label, note.text --[[@as string]]
  self.fitted[whole] = self.fitted[whole] or { text.fit(screen, whole, WIDEST_LABEL, style) }
  local words, length = table.unpack(self.fitted[whole])
  local width, height = length + 2 * PADDING, text.height(style)
  local box = self:find_room(note, width, height, bodies)
  if not box then return false end
  table.insert(self.taken, box)
  screen:box(box.x, box.y, width, height, theme.plate, height / 2)
  text.draw(screen, words, box.x + PADDING, box.y, style, note.is_name and theme.dim or note.color)
  return true
end

---@param labels wits.Label[]
---@return wits.Rect[]
local function bodies_of(view, labels)
  local bodies = {}
  for i, label in ipairs(labels) do
    local x, y, radius = circle_of(view, label)
    bodies[i] = { x = x - radius, y = y - radius, width = 2 * radius, height = 2 * radius }
  end
  return bodies
end

---Earlier labels win, so that the same agents keep theirs from frame to frame. The notes come after
---the first label, which is the selected agent's, and which may hide a body if it has to.
---@param labels wits.Label[]
---@param notes wits.Note[]
function Captions:draw_labels(labels, notes)
  local view, crowded = self.view, #labels > UNCROWDED
  local apart = crowded and math.sqrt(view.width * view.height / UNCROWDED) * 0.7 or 0
  local bodies, zones = crowded and {} or bodies_of(view, labels), {}
  local function draw_label(label, insists)
    local x, y = view.x + label.x * view.scale, view.y + label.y * view.scale
    if overlaps(zones, x, y, 0, 0) or is_said(label, self.texts, view.scale) then return end
    local drawn = self:draw_note(label, bodies) or insists and self:draw_note(label, {})
    if drawn and crowded then
      table.insert(zones, { x = x - apart, y = y - apart, width = 2 * apart, height = 2 * apart })
    end
  end
  if labels[1] then draw_label(labels[1], true) end
  for _, note in ipairs(notes) do
    self:draw_note(note, bodies)
  end
  for i = 2, #labels do
    if labels[i].id ~= labels[1].id then draw_label(labels[i]) end
  end
end

return Captions
