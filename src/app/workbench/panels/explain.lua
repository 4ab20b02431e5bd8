-- Why the selected agent did what it did: its latest think, line by line.
local Pane = require "wits.app.workbench.ui.pane"
local Ui = require "wits.app.workbench.ui"
local explain = require "wits.app.timeline.explain"
local text = require "wits.app.workbench.text"
local theme = require "wits.app.workbench.theme"

local INDENT, DEEPEST, MARK, MOST_WRAPPED = 14, 10, 16, 3
local STYLES = { call = theme.title, query = theme.entry, edge = theme.label }
local COLORS =
  { query = theme.accent, result = theme.accent, news = theme.warning, gap = theme.dim }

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

---@param reason wits.Reason
local function indent_of(reason)
  return math.min(reason.depth + (reason.blocks or 0), DEEPEST) * INDENT
end

---Values go beside their line if there is room, and else under it.
---@param pane wits.Pane
---@param reason wits.Reason
local function add_line(pane, reason)
  local ui, indent = pane.ui, indent_of(reason)
  local times = reason.times and ("%d× "):format(reason.times) or ""
  local values = table.concat(reason.values or {}, ", ")
  local width = pane.box.width - 26 - indent
  local needed = text.width(ui.screen, times .. reason.text .. values, theme.entry)
  local fits = needed + text.width(ui.screen, reason.where, theme.small) + 36 <= width
  local row = pane:row(Ui.ROW - 2)
  if row then
    local box = Ui.box(row.x + indent, row.y, row.width - indent, row.height)
    box = reason.times and ui:label(times:sub(1, -2), box, theme.entry) or box
    local rest = pane:noted(reason.text, reason.where, box, theme.entry, theme.dim)
    rest.x, rest.width = rest.x + 8, rest.width - 8
    if fits and reason.values then ui:label(values, rest, theme.entry, theme.good) end
  end
  if fits or not reason.values then return end
  for _, line in ipairs(text.wrap(ui.screen, values, width - INDENT, theme.entry, MOST_WRAPPED)) do
    row = pane:row(Ui.ROW - 2)
    if row then
      local box = Ui.box(row.x + indent + INDENT, row.y, width - INDENT, row.height)
      ui:label(line, box, theme.entry, theme.good)
    end
  end
end

---@param pane wits.Pane
---@param reason wits.Reason
local function add_reason(pane, reason)
  local screen, style = pane.ui.screen, STYLES[reason.kind] or theme.label
  local indent = indent_of(reason) + (reason.holds == nil and 0 or MARK)
  local taken = reason.where and text.width(screen, reason.where, theme.small) + 8 or 0
  local width = math.max(pane.box.width - 26 - indent - taken, 60)
  local lines = text.wrap(screen, reason.text, width, style, MOST_WRAPPED)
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
        local add = reason.kind == "line" and add_line or add_reason
        add(pane, reason)
      end
      if not explanation[1] then pane:paragraph("Nothing of its brain was due.") end
    end
  end
end

function panel.draw(workbench, ui, box)
  Pane.show(ui, panel, box, function(pane) add_rows(workbench, pane) end)
end

return panel
