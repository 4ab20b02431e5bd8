-- Rows of keys and values: a table unfolds, an agent leads to it, and anything else can be edited.
-- The row under the pointer offers its last change, and a plot.
local Ui = require "wits.app.workbench.ui"
local last_change = require "wits.app.workbench.panels.last_change"
local plot = require "wits.app.workbench.panels.plot"
local text = require "wits.app.workbench.text"
local theme = require "wits.app.workbench.theme"

local INDENT, KEY_SHARE, MOST_KEY_SHARE = 12, 0.42, 0.72
local COLORS = {
  number = theme.warning,
  boolean = theme.warning,
  string = theme.good,
  agent = theme.accent,
}

---@param workbench wits.Workbench
---@param ui wits.Ui
---@param field wits.FieldRow
---@param box wits.Rect
local function edit_value(workbench, ui, field, box, agent)
  local code = ui:field(field.id, box, { text = field.source })
  if not code or code == "" then return end
  local root = field.id:match("^%a+")
  workbench:edit { edit = "set", agent = agent, root = root, path = field.path, code = code }
end

---@param workbench wits.Workbench
---@param pane wits.Pane
---@param field wits.FieldRow
local function activate(workbench, pane, field)
  local unfolded = workbench.cache.unfolded
  if field.kind == "table" then
    unfolded[field.id] = not unfolded[field.id] or nil
  elseif field.agent then
    workbench:select(field.agent)
  elseif field.path then
    pane.ui:focus(field.id, field.source)
  end
end

---@param workbench wits.Workbench
---@param row wits.FieldRow
---@return wits.Field
local function field_of(workbench, row, agent)
  local root = row.id:match("^%a+")
  local owner = agent and workbench.cache:agent_info().title or "world." .. root
  return { root = root, agent = agent, keys = row.route.keys, name = owner .. row.route.name }
end

---Takes their room from the right of the box.
---@param workbench wits.Workbench
---@param field wits.FieldRow
---@param box wits.Rect
local function draw_buttons(workbench, field, box, agent)
  local ui = workbench.ui
  local function button(label)
    local width = ui:button_width(label) - 4
    box.width = box.width - width - 3
    return ui:button(label, Ui.box(box.x + box.width + 3, box.y + 1, width, box.height - 2))
  end
  if button("when?") then last_change.ask(workbench, field_of(workbench, field, agent)) end
  if field.kind == "number" and not field.route.inexact and button("plot") then
    plot.show(workbench, field_of(workbench, field, agent))
  end
end

---@param workbench wits.Workbench
---@param pane wits.Pane
---@param field wits.FieldRow
---@param row wits.Rect
local function draw_row(workbench, pane, field, row, agent)
  local ui, split = pane.ui, row.width * KEY_SHARE // 1
  local indent = math.min(field.depth * INDENT, split - 30) + 2
  local wanted = indent + text.width(ui.screen, field.key, theme.row) + 10
  split = math.max(split, math.min(wanted, row.width * MOST_KEY_SHARE) // 1)
  local value = Ui.box(row.x + split, row.y, row.width - split, row.height)
  if ui:typed(field.id) then
    edit_value(workbench, ui, field, value, agent)
  else
    local clicked = pane:choice(row)
    if ui:hovers(row) and field.route and field.route.keys[1] ~= nil then
      draw_buttons(workbench, field, value, agent)
    end
    if clicked and ui.pointer.x < value.x + value.width then activate(workbench, pane, field) end
    ui:label(field.text, value, theme.entry, COLORS[field.kind] or theme.dim)
  end
  if field.kind == "table" then
    pane:twisty(
      Ui.box(row.x + indent - 12, row.y, 8, row.height),
      workbench.cache.unfolded[field.id]
    )
  end
  ui:label(field.key, Ui.box(row.x + indent, row.y, split - indent - 6, row.height))
end

---@param workbench wits.Workbench
---@param pane wits.Pane
---@param fields wits.FieldRow[]
---@param agent? integer whose they are
return function(workbench, pane, fields, agent)
  if not fields[1] then pane:line("none", nil, theme.dim, INDENT + 2) end
  for _, field in ipairs(fields) do
    local row = pane:row()
    if row then draw_row(workbench, pane, field, row, agent) end
  end
end
