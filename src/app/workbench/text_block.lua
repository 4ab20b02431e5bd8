-- Lines of a scene's own text, for `g:text` and `g:hud`.
local text = require "wits.app.workbench.text"
local theme = require "wits.app.workbench.theme"

---@class wits.TextBlock
---@field width number
---@field height number
---@field [integer] table a line

local text_block = {}

---Splits items into lines, and measures the block that they make.
---@param screen wits.Image
---@param items table[] as in wits.Drawing
---@param tallest number lines beyond this height are dropped
---@param scale number of the type
---@return wits.TextBlock
function text_block.lay_out(screen, items, tallest, scale)
  local block = { width = 0, height = 0 }
  for _, item in ipairs(items) do
    local style =
      { size = (item.size or theme.body.size) * scale, color = item.color, prose = true }
    for _, line in ipairs(text.lines(item.text)) do
      if block.height > tallest then return block end
      local width = text.width(screen, line, style)
      table.insert(block, { text = line, style = style, width = width, fill = item.fill })
      block.width, block.height = math.max(block.width, width), block.height + text.height(style)
    end
  end
  return block
end

---@param block wits.TextBlock
---@param alignment number from 0 at the left to 1 at the right
function text_block.draw(screen, block, left, y, alignment)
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

return text_block
