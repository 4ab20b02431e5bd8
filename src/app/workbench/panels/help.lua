-- The list of keys.
local Pane = require "wits.app.workbench.ui.pane"
local Ui = require "wits.app.workbench.ui"
local theme = require "wits.app.workbench.theme"

local COLUMN, KEY_COLUMN, MARGIN, FRAME = 370, 116, 16, 76

local GESTURES = {
  { "Ctrl+click", "Select an agent" },
  { "Ctrl+drag", "Move it" },
  { "Wheel", "Zoom" },
  { "Right drag", "Pan" },
}

---@param workbench wits.Workbench
local function rows_of(workbench)
  local rows = {}
  for _, command in ipairs(workbench.registry.commands) do
    local key = command.key and command.key:gsub("%f[%l]%l", string.upper)
    if key then table.insert(rows, { key, command.help }) end
  end
  return table.move(GESTURES, 1, #GESTURES, #rows + 1, rows)
end

---@param pane wits.Pane
local function add_rows(pane, rows, columns)
  local ui, count = pane.ui, math.ceil(#rows / columns)
  for i = 1, count do
    local line = pane:row(Ui.ROW + 2)
    for column = 0, columns - 1 do
      if not line then break end
      local row, x = rows[i + column * count] or { "", "" }, line.x + 12 + column * COLUMN
      ui:label(row[1], Ui.box(x, line.y, KEY_COLUMN, line.height), theme.row, theme.accent)
      ui:label(row[2], Ui.box(x + KEY_COLUMN, line.y, COLUMN - KEY_COLUMN, line.height))
    end
  end
end

---@type wits.Panel
local panel = { name = "help", title = "These keys", key = "f1" }

function panel.draw(workbench, ui)
  local rows, across, down = rows_of(workbench), ui.screen:size()
  local columns = across > 2 * (COLUMN + 2 * MARGIN) and 2 or 1
  local width = math.min(columns * COLUMN + 48, across)
  local height = math.min(math.ceil(#rows / columns) * (Ui.ROW + 2) + 10 + FRAME, down - 2 * MARGIN)
  local x, y = (across - width) // 2, (down - height) // 2
  ui:layer(panel, Ui.box(x, y, width, height))
  ui:fill(Ui.box(x - 1, y - 1, width + 2, height + 2), theme.border, 11)
  ui:fill(Ui.box(x, y, width, height), theme.panel, 10)
  ui:label("Keys", Ui.box(x + 24, y + 12, width, 28), theme.heading)
  local rest = "Other keys go to the scene. A plain click selects too, unless a game is using it."
  ui:label(rest, Ui.box(x + 24, y + height - 34, width - 48, Ui.ROW), theme.small)
  local list = Ui.box(x, y + 40, width, height - FRAME)
  Pane.show(ui, panel, list, function(pane) add_rows(pane, rows, columns) end)
end

return panel
