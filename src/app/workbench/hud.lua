-- A scene's HUD: a block of text at each place round the view.
local text_block = require "wits.app.workbench.text_block"
local theme = require "wits.app.workbench.theme"

local MARGIN, PADDING, GAP = 10, 9, 6
local ROOMY_WIDTH, ROOMY_HEIGHT, SMALL_SCALE = 900, 560, 0.8 -- a lesser view has smaller type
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

---@class wits.HudBlock
---@field x number
---@field y number
---@field width number
---@field height number
---@field place string
---@field across number from 0 at the left to 1 at the right
---@field down number from 0 at the top to 1 at the bottom
---@field text wits.TextBlock

local hud = {}

---In a narrow view, a block gives way to those before it by moving towards the middle.
---@param box wits.Rect
---@param placed wits.Rect[]
---@param upward boolean
local function make_room(box, placed, upward)
  for _, other in ipairs(placed) do
    local across = box.x < other.x + other.width and other.x < box.x + box.width
    if across and box.y < other.y + other.height and other.y < box.y + box.height then
      box.y = upward and other.y - box.height - GAP or other.y + other.height + GAP
    end
  end
end

---@param screen wits.Image
---@param items table[] as in wits.Drawing
---@return wits.HudBlock[]
function hud.lay_out(screen, items, width, height)
  local by_place, blocks = {}, {}
  for _, item in ipairs(items) do
    by_place[item.at] = by_place[item.at] or {}
    table.insert(by_place[item.at], item)
  end
  local scale = (width < ROOMY_WIDTH or height < ROOMY_HEIGHT) and SMALL_SCALE or 1
  for _, place in ipairs(PLACES) do
    local name, across, down = table.unpack(place)
    local lines = by_place[name] and text_block.lay_out(screen, by_place[name], height, scale)
    if lines and lines.width > 0 then
      local padding = (name == "center" and 2 or 1) * PADDING * scale
      local block = { place = name, across = across, down = down, text = lines }
      block.width, block.height = lines.width + 3 * padding, lines.height + 1.6 * padding
      block.x = MARGIN + (width - 2 * MARGIN - block.width) * across
      block.y = MARGIN + (height - 2 * MARGIN - block.height) * down
      make_room(block, blocks, down == 1)
      table.insert(blocks, block)
    end
  end
  return blocks
end

---@param screen wits.Image
---@param blocks wits.HudBlock[]
function hud.draw(screen, blocks)
  for _, block in ipairs(blocks) do
    local lines = block.text
    local x, y = (block.width - lines.width) / 2, (block.height - lines.height) / 2
    screen:box(block.x, block.y, block.width, block.height, theme.hud, 8)
    text_block.draw(screen, lines, block.x + x, block.y + y, block.across)
  end
end

---@param blocks wits.HudBlock[]
---@return number footer the points at the bottom of a view of that height that they take
function hud.footer(blocks, height)
  local footer = 0
  for _, block in ipairs(blocks) do
    if block.down == 1 then footer = math.max(footer, height - block.y) end
  end
  return footer
end

return hud
