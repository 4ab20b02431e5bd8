-- Gives each state a colour, and says which is which, while agents are coloured by state.
local Ui = require "wits.app.workbench.ui"
local theme = require "wits.app.workbench.theme"

local WIDTH, MARGIN, PADDING = 190, 14, 8

---@type wits.Panel
local panel = { name = "legend" }

function panel.update(workbench)
  local colors, count = {}, 0
  workbench.viewport.colors = workbench.viewport.shown.states and colors or nil
  for i, machine in ipairs(workbench.viewport.colors and workbench.cache:machines() or {}) do
    colors[i] = {}
    for position, state in ipairs(machine.states) do
      if not (state.children[1] or state.history) then
        colors[i][position], count = theme.categories[count % #theme.categories + 1], count + 1
      end
    end
  end
end

---The states that somebody is in.
---@param workbench wits.Workbench
local function rows_of(workbench, most)
  local rows = {}
  for i, machine in ipairs(workbench.cache:machines()) do
    local activity, colors = workbench:ask("activity", i), workbench.viewport.colors[i] or {}
    for position, count in ipairs(activity and activity.agents or {}) do
      local row = { name = machine.states[position].name, color = colors[position], count = count }
      if count > 0 and row.color and #rows < most then table.insert(rows, row) end
    end
  end
  return rows
end

function panel.draw(workbench, ui, box)
  local rows = workbench.viewport.colors and rows_of(workbench, box.height * 0.6 // Ui.ROW)
  if not (rows and rows[1]) then return end
  local height = #rows * Ui.ROW + 2 * PADDING
  local x, y = MARGIN + PADDING, box.height - MARGIN - height + PADDING
  ui:fill(Ui.box(MARGIN, y - PADDING, WIDTH, height), theme.panel, 8)
  for i, row in ipairs(rows) do
    local line = Ui.box(x + 18, y + (i - 1) * Ui.ROW, WIDTH - 2 * PADDING - 20, Ui.ROW)
    ui.screen:circle(x + 7, line.y + Ui.ROW / 2, 5, row.color)
    ui:label(tostring(row.count), line, theme.small, nil, 1)
    line.width = line.width - 44
    ui:label(row.name, line)
  end
end

return panel
