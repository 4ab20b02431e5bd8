-- The list of breakpoints, and a field to add one.
local Pane = require "wits.app.workbench.ui.pane"
local Ui = require "wits.app.workbench.ui"
local outline = require "wits.machine.outline"
local theme = require "wits.app.workbench.theme"

local ENTRY_HEIGHT = 34

---@param breakpoint wits.UserBreakpoint
local function describe(breakpoint)
  if breakpoint.code then return "when " .. breakpoint.code end
  if breakpoint.state then return ("%s enters %s"):format(breakpoint.machine, breakpoint.state) end
  if breakpoint.action then
    return ("%s starts %s"):format(breakpoint.machine, breakpoint.action)
  end
  return breakpoint.edge and breakpoint.edge:gsub(" %-> ", " → ")
    or "the next transition or action"
end

---@param workbench wits.Workbench
---@param pane wits.Pane
---@param breakpoint wits.UserBreakpoint
---@param row wits.Rect
---@return boolean removed
local function draw_row(workbench, pane, breakpoint, row)
  local ui, right = pane.ui, row.x + row.width
  local body = Ui.box(row.x, row.y, row.width - 92, row.height)
  if pane:choice(body) then breakpoint.off = not breakpoint.off end
  ui.screen:circle(row.x + 5, row.y + row.height / 2, 4.5, theme.bad, breakpoint.off and 1 or nil)
  local hits = breakpoint.hits and ("×%d"):format(breakpoint.hits)
  local words = Ui.box(row.x + 16, row.y, body.width - 16, row.height)
  pane:noted(describe(breakpoint), hits, words, nil, breakpoint.off and theme.dim or nil)
  local who = breakpoint.agent and "#" .. breakpoint.agent or "anyone"
  if ui:button(who, Ui.box(right - 86, row.y + 1, 62, row.height - 2)) and not breakpoint.once then
    breakpoint.agent = not breakpoint.agent and workbench.viewport.selected or nil
  end
  return ui:button("×", Ui.box(right - 20, row.y + 1, 20, row.height - 2), false, true)
end

---@param workbench wits.Workbench
---@param pane wits.Pane
local function add_rows(workbench, pane)
  local list, removed = workbench.breakpoints.list, nil
  if not list[1] then
    pane:paragraph("Click a state, an action or an edge's label in the diagram, or type below.")
  end
  for position, breakpoint in ipairs(list) do
    local row = pane:row(Ui.ROW + 2)
    if row and draw_row(workbench, pane, breakpoint, row) then removed = position end
    if breakpoint.problem then pane:paragraph(breakpoint.problem, nil, theme.bad) end
  end
  if removed then table.remove(list, removed) end
end

---@param machine wits.KnownMachine
---@param name string
---@return wits.UserBreakpoint[] places the state and the action that have that name
local function places_named(machine, name)
  local places = { machine.positions[name] and { machine = machine.name, state = name } }
  for _, state in ipairs(machine.states) do
    for _, node in ipairs(state.tree and outline.nodes_of(state.tree) or {}) do
      if node.kind == "action" and node.label == name then
        table.insert(places, { machine = machine.name, action = name })
      end
    end
  end
  return places
end

---The name of a state or an action stands for it in every machine that has one; the rest is Lua.
---@param workbench wits.Workbench
---@param entry string
local function add(workbench, entry)
  local breakpoints, named = workbench.breakpoints, false
  for _, machine in ipairs(workbench.cache:machines()) do
    for _, place in ipairs(places_named(machine, entry)) do
      if not breakpoints:find(place) then breakpoints:toggle(place) end
      named = true
    end
  end
  if named then return end
  local condition = { code = entry, agent = workbench.viewport.selected }
  table.insert(breakpoints.list, condition)
  breakpoints:test(condition) -- so that a mistake shows at once, even while paused
end

---@type wits.Panel
local panel = { name = "breakpoints", title = "Breakpoints", key = "ctrl+b", side = "bottom" }

function panel.open(workbench) workbench.ui:focus("breakpoint") end

function panel.draw(workbench, ui, box)
  local list = Ui.box(box.x, box.y, box.width, box.height - ENTRY_HEIGHT)
  Pane.show(ui, panel, list, function(pane) add_rows(workbench, pane) end)
  local state = ui:state("breakpoint")
  state.history = state.history or {}
  local field = Ui.box(box.x + 8, box.y + box.height - 30, box.width - 16, 24)
  local hint = "A state, an action, or Lua such as self.hp < 3"
  local entry =
    ui:field("breakpoint", field, { hint = hint, history = state.history, sticky = true })
  if entry and entry:find("%S") then add(workbench, entry:match("^%s*(.*%S)")) end
end

return panel
