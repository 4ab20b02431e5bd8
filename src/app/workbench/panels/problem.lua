-- A fault or a broken save: the message, the lines round it, and the traceback.
local text = require "wits.app.workbench.text"
local theme = require "wits.app.workbench.theme"

local WIDEST, MARGIN, PADDING, GAP = 920, 16, 20, 10
local AFTER_HEADING = 14
local MOST_FRAMES = 6

local WORDING = {
  fault = { "Fault", "Save a fix to carry on, or press F5 to go on without one." },
  recorded = { "Fault", "This is a recording. F5 plays what came next." },
  load = { "The save did not load", "The old code still runs." },
}

local function add_source(rows, source)
  for i, line in ipairs(source.lines) do
    local number = source.first + i - 1
    local at_fault = number == source.line
    table.insert(rows, {
      text = ("%4d  %s"):format(number, line),
      style = theme.code,
      color = not at_fault and theme.dim or nil,
      marked = at_fault,
      gap = i == 1,
    })
  end
end

local function add_traceback(rows, traceback)
  local frames = text.lines(traceback)
  for i = 2, math.min(#frames, MOST_FRAMES + 1) do
    table.insert(rows, { text = frames[i]:gsub("^%s+", ""), style = theme.small, gap = i == 2 })
  end
end

---@param problem wits.Problem
---@param advice? string what did not fit beside the heading
local function rows_of(screen, problem, width, advice)
  local rows = {}
  for _, line in ipairs(advice and text.wrap(screen, advice, width, theme.small, 2) or {}) do
    table.insert(rows, { text = line, style = theme.small })
  end
  for i, line in ipairs(text.wrap(screen, problem.message, width, theme.body, 5)) do
    table.insert(rows, { text = line, style = theme.body, gap = i == 1 })
  end
  if problem.source then add_source(rows, problem.source) end
  add_traceback(rows, problem.traceback or "")
  local height = 0
  for _, row in ipairs(rows) do
    row.y = height + (row.gap and GAP or 0)
    height = row.y + text.height(row.style)
  end
  return rows, height
end

---@type wits.Panel
local panel = { name = "problem" }

function panel.draw(workbench, ui)
  local screen = ui.screen
  local problem, view = workbench.broken_save or workbench.fault, workbench.viewport.camera.view
  if not problem then return end
  local width = math.min(WIDEST, view.width - 2 * MARGIN)
  local fault = workbench.timeline.read_only and "recorded" or "fault"
  local heading, advice = table.unpack(WORDING[problem == workbench.fault and fault or "load"])
  local room = width - 2 * PADDING
  local indent = text.width(screen, heading, theme.heading) + AFTER_HEADING
  local beside = indent + text.width(screen, advice, theme.small) <= room
  local rows, rows_height = rows_of(screen, problem, room, not beside and advice or nil)
  local height = text.height(theme.heading) + rows_height + 1.6 * PADDING
  local left, top = (view.width - width) / 2, math.max(0, view.height - height - MARGIN)
  screen:box(left - 1, top - 1, width + 2, height + 2, theme.faded(theme.bad, 0.6), 11)
  screen:box(left, top, width, height, theme.panel, 10)
  workbench.covered = height + MARGIN

  screen:clip(left, top, width - PADDING / 2, height)
  local x, y = left + PADDING, top + 0.8 * PADDING
  text.draw(screen, heading, x, y, theme.heading, theme.bad)
  if beside then text.draw(screen, advice, x + indent, y + 3, theme.small) end
  y = y + text.height(theme.heading)
  for _, row in ipairs(rows) do
    if row.marked then
      screen:box(
        x - 6,
        y + row.y,
        room + 12,
        text.height(row.style),
        theme.faded(theme.bad, 0.18),
        3
      )
    end
    text.draw(screen, row.text, x, y + row.y, row.style, row.color)
  end
  screen:clip()
end

return panel
