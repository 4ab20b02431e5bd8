-- Where a tick's time goes. Measuring costs a little, so it lasts only while the panel is open.
local Pane = require "wits.app.workbench.ui.pane"
local Ui = require "wits.app.workbench.ui"
local theme = require "wits.app.workbench.theme"

local PERIOD = 0.5 -- seconds between readings
local MOST_ROWS, NUMBER_WIDTH = 30, 66

---@param seconds number
---@return string
local function duration(seconds)
  if seconds < 1e-3 then return ("%.1f µs"):format(seconds * 1e6) end
  return ("%.2f ms"):format(seconds * 1e3)
end

---@param pane wits.Pane
---@param share number of the tick
---@return boolean? clicked
local function add_bar(pane, label, note, seconds, share)
  local row, ui = pane:row(), pane.ui
  if not row then return end
  local width = row.width - NUMBER_WIDTH - 6
  ui:fill(Ui.box(row.x, row.y + 2, math.max(1, width * math.min(share, 1)), 16), theme.selection, 2)
  pane:noted(label, note, Ui.box(row.x + 4, row.y, width - 8, row.height))
  local number = Ui.box(row.x + row.width - NUMBER_WIDTH, row.y, NUMBER_WIDTH, row.height)
  ui:label(duration(seconds), number, theme.label, nil, 1)
  return note and pane:choice(row)
end

---@param pane wits.Pane
local function add_phases(pane, costs, total, tick)
  local each = total / costs.ticks
  pane:line(duration(each) .. " a tick", ("%.1f %% of real time"):format(100 * each / tick))
  for _, phase in ipairs(costs.phases) do
    add_bar(pane, phase.name, nil, phase.seconds / costs.ticks, phase.seconds / total)
  end
end

---@param pane wits.Pane
local function add_states(workbench, pane, costs, total)
  pane:line(costs.costs[1] and "In states' scripts" or "No state's script ran")
  for i = 1, math.min(#costs.costs, MOST_ROWS) do
    local cost = costs.costs[i] ---@type wits.Cost
    local label = ("%s %s"):format(cost.state or cost.machine, cost.callback)
    local clicked =
      add_bar(pane, label, cost.where, cost.seconds / costs.ticks, cost.seconds / total)
    if clicked then workbench:show_source(cost.where) end
  end
end

---@type wits.Panel
local panel = { name = "cost", title = "Cost", key = "ctrl+p", side = "bottom" }

function panel.update(workbench)
  local state, open = workbench.ui:state("cost"), workbench.dock.open.cost == true
  if open and workbench.now < (state.due or 0) then return end
  local costs = workbench:ask("costs", open)
  state.due = open and workbench.now + PERIOD or nil
  state.costs = open and (costs and costs.ticks > 0 and costs or state.costs) or nil
end

function panel.draw(workbench, ui, box)
  local costs, total = ui:state("cost").costs, 1e-12
  if not costs then
    return Pane.show(ui, panel, box, function(pane) pane:paragraph("Measured as ticks run.") end)
  end
  for _, phase in ipairs(costs.phases) do
    total = total + phase.seconds
  end
  local split = box.width >= 640 and box.width * 0.42 // 1
  Pane.show(ui, panel, Ui.box(box.x, box.y, split or box.width, box.height), function(pane)
    add_phases(pane, costs, total, workbench.connection.status.tick)
    if not split then add_states(workbench, pane, costs, total) end
  end)
  if not split then return end
  local right = Ui.box(box.x + split, box.y, box.width - split, box.height)
  Pane.show(ui, add_states, right, function(pane) add_states(workbench, pane, costs, total) end)
end

return panel
