-- The log, and a line of Lua under it.
local Pane = require "wits.app.workbench.ui.pane"
local Ui = require "wits.app.workbench.ui"
local text = require "wits.app.workbench.text"
local theme = require "wits.app.workbench.theme"

local ENTRY_HEIGHT, GUTTER, ROW, MOST_ROWS = 34, 58, 17, 24

-- A mark as well as a colour, so that nobody depends on the colour.
local KINDS = {
  print = { mark = "", color = theme.ink },
  command = { mark = ">", color = theme.accent },
  answer = { mark = "=", color = theme.good },
  error = { mark = "!", color = theme.bad },
  fault = { mark = "!", color = theme.bad },
  news = { mark = "·", color = theme.dim },
}

local wrapped = setmetatable({}, { __mode = "k" })

---Counts columns rather than measure, as a scene may print hundreds of lines in a frame.
---@param line wits.LogLine
---@return string[]
local function rows_of(line, columns)
  if wrapped[line] and wrapped[line].columns == columns then return wrapped[line] end
  local rows = text.fold(line.text, columns, MOST_ROWS)
  rows.columns, wrapped[line] = columns, rows
  return rows
end

---@param pane wits.Pane
---@param line wits.LogLine
local function add_line(pane, line, columns)
  local ui, kind = pane.ui, KINDS[line.kind]
  for i, content in ipairs(rows_of(line, columns)) do
    local row = pane:row(ROW)
    if row and i == 1 then
      ui:label(
        tostring(line.tick),
        Ui.box(row.x - 8, row.y, GUTTER - 12, ROW),
        theme.small,
        theme.faint,
        1
      )
      ui:label(kind.mark, Ui.box(row.x + GUTTER - 12, row.y, 12, ROW), theme.entry, kind.color)
    end
    if row then text.draw(ui.screen, content, row.x + GUTTER, row.y, theme.entry, kind.color) end
  end
end

---@type wits.Panel
local panel = { name = "console", title = "Log and console", key = "ctrl+l", side = "bottom" }

function panel.open(workbench) workbench.ui:focus("console") end

function panel.update(workbench)
  local problem = workbench.console_log:catch_up(workbench)
  if problem and not workbench.dock.open.console then
    workbench.notice = { text = problem, time = workbench.now, bad = true }
  end
end

function panel.draw(workbench, ui, box)
  local column = text.width(ui.screen, ("m"):rep(20), theme.entry) / 20
  local columns = math.max(8, math.floor((box.width - GUTTER - 26) / column))
  Pane.show(ui, panel, Ui.box(box.x, box.y, box.width, box.height - ENTRY_HEIGHT), function(pane)
    for _, line in ipairs(workbench.console_log.lines) do
      add_line(pane, line, columns)
    end
  end, true)

  local state, info = ui:state("console"), workbench.cache:agent_info()
  state.history, state.draft = state.history or {}, ui:typed("console") or state.draft
  local code = ui:field("console", Ui.box(box.x + 8, box.y + box.height - 30, box.width - 16, 24), {
    text = state.draft,
    hint = info and "Lua; self is " .. info.title or "Lua, such as world:time()",
    history = state.history,
    sticky = true,
  })
  if not code or code == "" then return end
  workbench:edit { edit = "console", code = code, agent = workbench.viewport.selected }
  ui:state(panel).scroll = ui:state(panel).room
end

return panel
