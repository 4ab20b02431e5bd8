-- The script round a "file:line" that was clicked in another panel.
local Pane = require "wits.app.workbench.ui.pane"
local Ui = require "wits.app.workbench.ui"
local excerpt_of = require "wits.app.cli.excerpt"
local theme = require "wits.app.workbench.theme"

local ROW, GUTTER, LINES_ABOVE = 17, 40, 2
local CONTEXT = 100 -- lines on each side
local PERIOD = 0.5 -- seconds between readings, as a reload may change it

---@param workbench wits.Workbench
---@param where? string
---@return wits.Excerpt?
local function excerpt_at(workbench, where)
  local file, line = (where or ""):match("^(.*):(%d+)$")
  local content = file and workbench.connection:request("source", file)
  return content and excerpt_of(content, tonumber(line) --[[@as integer]], CONTEXT)
end

---@param pane wits.Pane
---@param excerpt wits.Excerpt
local function add_lines(pane, excerpt)
  local ui = pane.ui
  for i, line in ipairs(excerpt.lines) do
    local row, number = pane:row(ROW), excerpt.first + i - 1
    if row then
      if number == excerpt.line then ui:fill(row, theme.selection, 3) end
      ui:label(tostring(number), Ui.box(row.x, row.y, GUTTER - 8, ROW), theme.small, theme.faint, 1)
      ui:label(line, Ui.box(row.x + GUTTER, row.y, row.width - GUTTER, ROW), theme.entry)
    end
  end
end

---@type wits.Panel
local panel = { name = "source", title = "Source", side = "bottom", shut = true }

function panel.draw(workbench, ui, box)
  local state, where = ui:state(panel), workbench.place
  if where ~= state.where or workbench.now > state.due then
    state.excerpt, state.due = excerpt_at(workbench, where), workbench.now + PERIOD
  end
  local excerpt = state.excerpt ---@type wits.Excerpt?
  if excerpt and where ~= state.where then
    state.scroll = math.max(0, excerpt.line - excerpt.first - LINES_ABOVE) * ROW
  end
  state.where = where
  ui:label(where or "", Ui.box(box.x + 80, box.y - 26, box.width - 116, 26), theme.small, nil, 1)
  Pane.show(ui, panel, box, function(pane)
    if not excerpt then return pane:paragraph("That is in none of the scene's scripts.") end
    add_lines(pane, excerpt)
  end)
end

return panel
