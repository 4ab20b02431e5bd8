-- The list of keys.
local commands = require "wits.app.viewer.commands"
local keys = require "wits.app.viewer.keys"
local text = require "wits.app.viewer.text"
local theme = require "wits.app.viewer.theme"

local WIDTH, PADDING, KEY_COLUMN = 420, 24, 120

local rows = {}
for _, binding in ipairs(keys) do
  local key = binding[1]:gsub("%f[%l]%l", string.upper)
  table.insert(rows, { key, commands[binding[2]].help })
end
table.insert(rows, { "Wheel", "Zoom" })
table.insert(rows, { "Right drag", "Pan" })

local panel = {}

---@param viewer wits.Viewer
---@param screen wits.Image
function panel.draw(viewer, screen)
  if not viewer.help then return end
  local view = viewer.stage.camera.view
  local row_height = math.max(15, math.min(24, (view.height - 4 * PADDING) // (#rows + 3)))
  local height = (#rows + 3) * row_height + 1.5 * PADDING
  local x, y = (view.width - WIDTH) / 2, math.max(0, (view.height - height) / 2)
  screen:box(x, y, WIDTH, height, theme.panel, 10)

  x, y = x + PADDING, y + 0.75 * PADDING
  text.draw(screen, "Keys", x, y, theme.heading)
  for i, row in ipairs(rows) do
    text.draw(screen, row[1], x, y + (i + 0.4) * row_height, theme.body, theme.accent)
    text.draw(screen, row[2], x + KEY_COLUMN, y + (i + 0.4) * row_height, theme.body)
  end
  local rest = "Other keys and the left button go to the scene."
  text.draw(screen, rest, x, y + (#rows + 2) * row_height, theme.small)
end

return panel
