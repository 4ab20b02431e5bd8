-- The words in a picture: agents' labels, and a scene's text and HUD.
local text = require "wits.app.workbench.text"
local theme = require "wits.app.workbench.theme"

local UNCROWDED = 24 -- about this many labels stay when there are more
local SAID_WITHIN, MOST_COMPARED = 80, 200 -- points, and texts
local HUD_MARGIN, HUD_PADDING, HUD_GAP = 14, 10, 6
local PLACES = {
  { "top_left", 0, 0 },
  { "top", 0.5, 0 },
  { "top_right", 1, 0 },
  { "left", 0, 0.5 },
  { "right", 1, 0.5 },
  { "bottom_left", 0, 1 },
  { "bottom", 0.5, 1 },
  { "bottom_right", 1, 1 },
  { "center", 0.5, 0.5 },
}

local captions = {}

local function is_clear(placed, x, y, half_width, apart_x, apart_y)
  for _, other in ipairs(placed) do
    local near_x = math.abs(x - other.x) < math.max(half_width + other.half_width, apart_x)
    if near_x and math.abs(y - other.y) < apart_y then return false end
  end
  return true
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

---Earlier labels win, so that the same agents keep theirs from frame to frame.
---@param screen wits.Image
---@param view wits.View
---@param labels wits.Label[]
---@param texts table[] the scene's
function captions.draw_labels(screen, view, labels, texts)
  local style, placed = theme.label, {}
  local height = text.height(style)
  local apart = #labels > UNCROWDED and math.sqrt(view.width * view.height / UNCROWDED) * 0.7 or 0
  for _, label in ipairs(labels) do
    local x = view.x + label.x * view.scale
    local y = view.y + label.y * view.scale + math.max(label.radius * view.scale, 3) + 5
    local half_width = text.width(screen, label.text, style) / 2 + 6
    local has_room = is_clear(placed, x, y, half_width, apart, math.max(height, apart))
    if has_room and not is_said(label, texts, view.scale) then
      table.insert(placed, { x = x, y = y, half_width = half_width })
      screen:box(x - half_width, y, 2 * half_width, height, theme.plate, height / 2)
      text.draw(
        screen,
        label.text,
        x - half_width + 6,
        y,
        style,
        label.is_name and theme.dim or nil
      )
    end
  end
end

---Splits items into lines, and measures the block that they make.
local function lay_out(screen, items, tallest)
  local block = { width = 0, height = 0 }
  for _, item in ipairs(items) do
    local style = { size = item.size or theme.body.size, color = item.color, prose = true }
    for _, line in ipairs(text.lines(item.text)) do
      if block.height > tallest then return block end
      local width = text.width(screen, line, style)
      table.insert(block, { text = line, style = style, width = width, fill = item.fill })
      block.width, block.height = math.max(block.width, width), block.height + text.height(style)
    end
  end
  return block
end

local function draw_block(screen, block, left, y, alignment)
  for _, line in ipairs(block) do
    local x, height = left + (block.width - line.width) * alignment, text.height(line.style)
    if line.fill then
      screen:box(
        x - 5,
        y,
        line.width + 10,
        height,
        line.fill == true and theme.plate or line.fill,
        4
      )
    else
      local shadow = theme.faded(theme.shadow, (line.style.color & 0xFF) / 255)
      text.draw(screen, line.text, x + 1, y + 1, line.style, shadow)
    end
    text.draw(screen, line.text, x, y, line.style)
    y = y + height
  end
end

---@param screen wits.Image
---@param view wits.View
---@param texts table[] as in wits.Drawing
function captions.draw_texts(screen, view, texts)
  for _, item in ipairs(texts) do
    local x, y = view.x + item.x * view.scale, view.y + item.y * view.scale
    local reach = #item.text * (item.size or theme.body.size)
    if x > -reach and y > -reach and x < view.width + reach and y < view.height + reach then
      local block = lay_out(screen, { item }, 4 * view.height)
      draw_block(screen, block, x - block.width / 2, y - block.height / 2, 0.5)
    end
  end
end

---In a narrow view, a block gives way to those before it by moving towards the middle.
---@param box wits.Rect
---@param placed wits.Rect[]
---@param upward boolean
local function make_room(box, placed, upward)
  for _, other in ipairs(placed) do
    local across = box.x < other.x + other.width and other.x < box.x + box.width
    if across and box.y < other.y + other.height and other.y < box.y + box.height then
      box.y = upward and other.y - box.height - HUD_GAP or other.y + other.height + HUD_GAP
    end
  end
  table.insert(placed, box)
  return box.y
end

---@param screen wits.Image
---@param view wits.View
---@param hud table[] as in wits.Drawing
---@return number footer the points at the bottom of the view that it takes
function captions.draw_hud(screen, view, hud)
  local by_place, placed, footer = {}, {}, 0
  for _, item in ipairs(hud) do
    by_place[item.at] = by_place[item.at] or {}
    table.insert(by_place[item.at], item)
  end
  for _, place in ipairs(PLACES) do
    local name, across, down = table.unpack(place)
    local block = lay_out(screen, by_place[name] or {}, view.height)
    if block.width > 0 then
      local padding = name == "center" and 2 * HUD_PADDING or HUD_PADDING
      local width, height = block.width + 3 * padding, block.height + 1.6 * padding
      local x = HUD_MARGIN + (view.width - 2 * HUD_MARGIN - width) * across
      local y = HUD_MARGIN + (view.height - 2 * HUD_MARGIN - height) * down
      y = make_room({ x = x, y = y, width = width, height = height }, placed, down == 1)
      screen:box(x, y, width, height, theme.hud, 8)
      draw_block(screen, block, x + 1.5 * padding, y + 0.8 * padding, across)
      if down == 1 then footer = math.max(footer, view.height - y) end
    end
  end
  return footer
end

return captions
