-- Says which colour is which state or action, while agents are coloured by those.
local Ui = require "wits.app.workbench.ui"
local outline = require "wits.machine.outline"
local theme = require "wits.app.workbench.theme"

local WIDTH, MARGIN, PADDING, INDENT = 190, 14, 8, 12

---@type wits.Panel
local panel = { name = "legend" }

function panel.update(workbench)
  local viewport, cache = workbench.viewport, workbench.cache
  viewport.colors = viewport.shown.states and cache:machines() and cache.colors or nil
end

---Adds a row for each action of a tree that somebody runs.
---@param machine wits.KnownMachine
---@param tree wits.NodeOutline
---@param counts integer[] by node
local function add_actions(rows, machine, tree, counts)
  local by_label = {}
  for place, node in ipairs(outline.nodes_of(tree)) do
    local label, count = node.label, counts[place] or 0
    if count > 0 and not by_label[label] then
      by_label[label] = { name = label, color = machine.colors[label], count = 0, indent = INDENT }
      table.insert(rows, by_label[label])
    end
    if count > 0 then by_label[label].count = by_label[label].count + count end
  end
end

---The states that somebody is in, each with its actions under it.
---@param workbench wits.Workbench
local function rows_of(workbench, most)
  local rows = {}
  for i, machine in ipairs(workbench.cache:machines()) do
    local activity = #rows < most and workbench.cache:activity(i) or {}
    for position, count in ipairs(activity.agents or {}) do
      local state = machine.states[position]
      local row =
        { name = state.name, color = machine.colors[state.name], count = count, indent = 0 }
      if count > 0 and (row.color or state.tree) then table.insert(rows, row) end
      if state.tree then add_actions(rows, machine, state.tree, activity.nodes[position] or {}) end
    end
  end
  return table.move(rows, 1, math.min(#rows, math.floor(most)), 1, {})
end

function panel.draw(workbench, ui, box)
  local rows = workbench.viewport.colors and rows_of(workbench, box.height * 0.6 // Ui.ROW)
  if not (rows and rows[1]) then return end
  local height = #rows * Ui.ROW + 2 * PADDING
  local x, y = MARGIN + PADDING, box.height - MARGIN - height + PADDING
  ui:fill(Ui.box(MARGIN, y - PADDING, WIDTH, height), theme.panel, 8)
  for i, row in ipairs(rows) do
    local line = Ui.box(x + 18, y + (i - 1) * Ui.ROW, WIDTH - 2 * PADDING - 20, Ui.ROW)
    if row.color then ui.screen:circle(x + 7 + row.indent, line.y + Ui.ROW / 2, 5, row.color) end
    ui:label(tostring(row.count), line, theme.small, nil, 1)
    line.x, line.width = line.x + row.indent, line.width - 44 - row.indent
    ui:label(row.name, line)
  end
end

return panel
