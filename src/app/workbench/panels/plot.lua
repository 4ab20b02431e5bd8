-- A number along the run, right above the timeline and to the same scale.
local FieldPlot = require "wits.app.timeline.field_plot"
local Ui = require "wits.app.workbench.ui"
local theme = require "wits.app.workbench.theme"
local timeline_commands = require "wits.app.workbench.timeline_commands"

local MARGIN, ROW, PADDING = 12, 24, 5
local EACH_FRAME = 0.008 -- seconds of reading the past

---@class wits.PlotPanel: wits.Panel
local panel = { name = "plot", side = "bar", height = 92, shut = true }

---@param workbench wits.Workbench
---@param field wits.Field
function panel.show(workbench, field)
  workbench.ui:state(panel).plot = FieldPlot.new(workbench.timeline, field)
  workbench.dock.open.plot, workbench.dock.open.timeline = true, true
end

---@param screen wits.Image
---@param plot wits.FieldPlot
---@param box wits.Rect
---@param span integer steps
local function draw_curve(screen, plot, box, span)
  local range = plot.high / 2 - plot.low / 2 -- halves cannot overflow
  local height = box.height - 2 * PADDING
  local function y_of(value)
    return box.y + PADDING + height * (range > 0 and (plot.high / 2 - value / 2) / range or 0.5)
  end
  local last_x, last_y
  for i = 0, plot.reached // plot.width do
    local column, x = plot.columns[i], box.x + box.width * i * plot.width / span
    if column then
      local y = y_of(column.first)
      screen:line(last_x or x - 1, last_y or y, x, y, theme.accent, 1.5)
      if column.low < column.high then
        screen:line(x, y_of(column.low), x, y_of(column.high), theme.accent, 1.5)
      end
    end
    last_x, last_y = column and x, column and y_of(column.last)
  end
end

local function range_text(low, high)
  return low == high and ("%.6g"):format(low) or ("%.6g to %.6g"):format(low, high)
end

---@param workbench wits.Workbench
---@param plot wits.FieldPlot
---@param pointed? integer a step
---@return string
local function note_of(workbench, plot, pointed)
  local column = pointed and plot.columns[pointed // plot.width]
  if column then
    local seconds = pointed * workbench.connection.status.tick
    return ("%s at %.2f s"):format(range_text(column.low, column.high), seconds)
  end
  local share = (plot.reached + 1) / (plot.log.length + 1)
  local progress = share < 0.9 and (", reading the past: %d%%"):format(share * 100 // 1) or ""
  return (plot.low and range_text(plot.low, plot.high) or "no number yet") .. progress
end

function panel.draw(workbench, ui, box)
  local plot = ui:state(panel).plot --[[@as wits.FieldPlot?]]
  ui:fill(box, theme.strip)
  if not plot then return end
  local row = Ui.box(box.x + MARGIN, box.y + 2, box.width - 2 * MARGIN - 24, ROW - 4)
  local chart = Ui.box(row.x, box.y + ROW, box.width - 2 * MARGIN, box.height - ROW)
  local span = timeline_commands.span(workbench)
  local pointed = math.floor(math.max(0, (ui.pointer.x - chart.x) / chart.width) * span + 0.5)
  if ui:dragged(panel, chart) then timeline_commands.go_to(workbench, pointed) end
  ui:fill(chart, theme.panel)
  if plot.low then draw_curve(ui.screen, plot, chart, span) end
  local x = chart.x + chart.width * workbench.connection.status.steps / span
  ui:fill(Ui.box(x - 0.5, chart.y, 1, chart.height), theme.ink)
  local rest = ui:label(plot.field.name, row, theme.title)
  ui:label(note_of(workbench, plot, ui:hovers(chart) and pointed or nil), rest, theme.small)
  if ui:button("×", Ui.box(row.x + row.width + 4, row.y, 20, 20), false, true) then
    workbench.dock.open.plot = false
  end
end

function panel.update(workbench)
  local view, timeline = workbench.ui:state(panel), workbench.timeline
  if not (view.plot and workbench.dock.open.plot) then
    view.plot = nil
    return
  end
  if view.plot.log ~= timeline:log() then view.plot = FieldPlot.new(timeline, view.plot.field) end
  view.plot:update(EACH_FRAME, workbench.pace.paused)
end

return panel
