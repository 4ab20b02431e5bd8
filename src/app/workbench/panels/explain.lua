-- Why the selected agent did what it did: its latest think, line by line.
local Pane = require "wits.app.workbench.ui.pane"
local Ui = require "wits.app.workbench.ui"
local explain = require "wits.app.timeline.explain"
local text = require "wits.app.workbench.text"
local theme = require "wits.app.workbench.theme"

local INDENT, MARK, MOST_WRAPPED = 14, 16, 3
local STYLES = { call = theme.title, line = theme.entry, query = theme.entry, edge = theme.label }
local COLORS =
  { line = theme.dim, query = theme.accent, result = theme.accent, news = theme.warning }

---@type wits.Panel
local panel = { name = "explain", title = "Explain", key = "ctrl+e", side = "beside" }

function panel.open(workbench) workbench:pause(true) end

---A tick for what holds, and a cross for what does not.
local function draw_mark(screen, x, y, holds)
  if holds then
    screen:line(x, y, x + 3, y + 4, theme.good, 2)
    screen:line(x + 3, y + 4, x + 9, y - 4, theme.good, 2)
  else
    screen:line(x + 1, y - 3.5, x + 8, y + 3.5, theme.bad, 1.5)
    screen:line(x + 1, y + 3.5, x + 8, y - 3.5, theme.bad, 1.5)
  end
end

---@param pane wits.Pane
---@param reason wits.Reason
local function add_reason(pane, reason)
  local screen, style = pane.ui.screen, STYLES[reason.kind] or theme.label
  local indent = reason.depth * INDENT + (reason.holds == nil and 0 or MARK)
  local taken = reason.where and text.width(screen, reason.where, theme.small) + 8 or 0
  local width = math.max(pane.box.width - 26 - indent - taken, 60)
  local times = reason.times and ("%d× "):format(reason.times) or ""
  local lines = reason.kind == "line" and { times .. reason.text }
    or text.wrap(screen, reason.text, width, style, MOST_WRAPPED)
  if reason.depth == 0 then pane:row(4) end
  for i, line in ipairs(lines) do
    local row = pane:row(Ui.ROW - 2)
    if row then
      local box = Ui.box(row.x + indent, row.y, row.width - indent, row.height)
      pane:noted(line, i == 1 and reason.where or nil, box, style, COLORS[reason.kind])
      if i == 1 and reason.holds ~= nil then
        draw_mark(screen, box.x - MARK, row.y + row.height / 2, reason.holds)
      end
    end
  end
end

---@param workbench wits.Workbench
---@return wits.Explanation[]
local function explanations_of(workbench)
  local timeline, known = workbench.timeline, workbench.ui:state("explanations")
  local id, log, step =
    workbench.viewport.selected, timeline:log(), workbench.connection.status.steps
  if known.id ~= id or known.log ~= log or known.step ~= step then
    known.id, known.log, known.step, known.list =
      id, log, step, explain(timeline, id --[[@as integer]])
  end
  return known.list
end

---@param workbench wits.Workbench
---@param pane wits.Pane
local function add_rows(workbench, pane)
  if not workbench.viewport.selected then
    return pane:paragraph("Select an agent to see why it acts.")
  end
  if not workbench.pace.paused then
    return pane:paragraph("Pause to see this agent's latest think.")
  end
  local list = explanations_of(workbench)
  if not list[1] then pane:paragraph("This agent has no brain, or has not had a tick yet.") end
  for i, explanation in ipairs(list) do
    local title = list[i + 1] and "Its latest think, at tick %d" or "Tick %d"
    if pane:section(title:format(explanation.tick)) then
      for _, reason in ipairs(explanation) do
        add_reason(pane, reason)
      end
      if not explanation[1] then pane:paragraph("Nothing of its brain was due.") end
      if explanation.cut then pane:paragraph("There was more than can be shown.") end
    end
  end
end

function panel.draw(workbench, ui, box)
  Pane.show(ui, panel, box, function(pane) add_rows(workbench, pane) end)
end

return panel
