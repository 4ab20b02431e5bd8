-- A machine or a tree, live. It turns to the selected agent's.
local Activity = require "wits.app.workbench.diagram.activity"
local Layout = require "wits.app.workbench.diagram.layout"
local Pane = require "wits.app.workbench.ui.pane"
local Ui = require "wits.app.workbench.ui"
local paint = require "wits.app.workbench.diagram.painter"
local subjects = require "wits.app.workbench.diagram.subjects"
local theme = require "wits.app.workbench.theme"

local MARGIN, FOOTER, MOST_CHOICES = 10, 24, 24
local LARGEST_FIT, MOST_ZOOM, ZOOM_PER_NOTCH = 1.15, 4, 1.15
local RIGHT_BUTTON = 3

---@class wits.DiagramState
---@field chosen? wits.Subject
---@field agent? integer the selection that it last turned to
---@field machine? wits.KnownMachine what `layout` shows
---@field layout? wits.Layout
---@field activity wits.Activity
---@field zoom number on top of the fit
---@field x number the user's pan
---@field y number

---@param state wits.DiagramState
---@param subject wits.Subject
local function choose(state, subject)
  local old = state.chosen
  if old and old.machine == subject.machine and old.state == subject.state then return end
  state.chosen, state.machine, state.zoom, state.x, state.y = subject, nil, 1, 0, 0
end

---A machine that is nothing but one tree is best seen as that.
---@param workbench wits.Workbench
---@param state wits.DiagramState
local function turn_to_selection(workbench, state)
  local machines, chosen = workbench.cache:machines(), state.chosen
  local own, brain = workbench.cache:brain()
  local shown = chosen and machines[chosen.machine]
  local owner = shown and chosen and shown.states[chosen.state]
  local stands = shown and chosen and (not chosen.state or owner and owner.tree)
  local turns = own and workbench.viewport.selected ~= state.agent and own ~= shown
  state.agent = workbench.viewport.selected
  if stands and not turns then return end
  local position = own and brain.machine or 1
  local states = machines[position].states
  choose(
    state,
    { title = "", machine = position, state = #states == 1 and states[1].tree and 1 or nil }
  )
end

---@param workbench wits.Workbench
---@param state wits.DiagramState
---@return wits.Layout
local function layout_of(workbench, state)
  local subject = state.chosen --[[@as wits.Subject]]
  local machine = workbench.cache:machines()[subject.machine]
  if machine ~= state.machine then
    local frame, arrows = (subject.state and subjects.tree_of or subjects.states_of)(
      machine,
      subject.state
    )
    if state.layout then state.layout:close() end
    state.layout = Layout.new(frame, arrows, subject.state ~= nil, workbench.ui.screen)
    state.machine, state.activity = machine, Activity.new(workbench, machine, subject)
  end
  state.layout:poll(workbench.now)
  return state.layout
end

---@param workbench wits.Workbench
---@param state wits.DiagramState
---@param pane wits.Pane
local function add_choices(workbench, state, pane)
  local list, titles, on = subjects.list(workbench.cache:machines()), {}, {}
  if not list[2] then return end
  for i = 1, math.min(#list, MOST_CHOICES) do
    titles[i] = list[i].title
    on[i] = list[i].machine == state.chosen.machine and list[i].state == state.chosen.state
  end
  local clicked = pane:buttons(titles, on)
  if clicked then choose(state, list[clicked]) end
end

---Fits the layout, under the user's zoom and pan. Zooming right out drops the pan.
---@param ui wits.Ui
---@param state wits.DiagramState
---@param layout wits.Layout
---@param box wits.Rect
---@return number x, number y, number scale
local function view_of(ui, state, layout, box)
  local fit =
    math.min((box.width - 2 * MARGIN) / layout.width, (box.height - 2 * MARGIN) / layout.height)
  fit = math.max(0.01, math.min(fit, LARGEST_FIT))
  local x, y = box.x + box.width / 2, box.y + box.height / 2
  if ui.wheel ~= 0 and ui:hovers(box) then
    local zoom = math.max(1, math.min(state.zoom * ZOOM_PER_NOTCH ^ ui.wheel, MOST_ZOOM / fit))
    local dx, dy, factor = ui.pointer.x - x, ui.pointer.y - y, zoom / state.zoom
    state.x = zoom > 1 and dx + (state.x - dx) * factor or 0
    state.y = zoom > 1 and dy + (state.y - dy) * factor or 0
    state.zoom = zoom
  end
  local dx, dy = ui:dragged(state, box, RIGHT_BUTTON)
  state.x, state.y = state.x + (dx or 0), state.y + dy
  local scale = fit * state.zoom
  return x + state.x - layout.width * scale / 2, y + state.y - layout.height * scale / 2, scale
end

---@param workbench wits.Workbench
---@param state table a wits.DiagramState
---@param layout wits.Layout
---@param box wits.Rect
---@return string? hint
local function draw_layout(workbench, state, layout, box)
  local ui, activity = workbench.ui, state.activity
  local painter = { ui = ui, look_of = function(item) return activity:look_of(item) end }
  activity:refresh()
  painter.x, painter.y, painter.scale = view_of(ui, state, layout, box)
  ui:clip(box)
  local hovered = paint(layout, painter)
  local place = hovered and activity:place_of(hovered)
  if place and ui:clicked(box) then workbench.breakpoints:toggle(place) end
  ui:clip()
  return hovered and activity:describe(hovered)
end

---@type wits.Panel
local panel = { name = "diagram", title = "Diagram", key = "ctrl+d", side = "bottom", large = true }

function panel.draw(workbench, ui, box)
  local state, layout, top = ui:state("diagram"), nil, box.y ---@type wits.DiagramState
  Pane.show(ui, panel, box, function(pane)
    if not workbench.cache:machines()[1] then
      return pane:paragraph("No agent has had a brain yet.")
    end
    turn_to_selection(workbench, state)
    add_choices(workbench, state, pane)
    layout = layout_of(workbench, state)
    if not layout.width then pane:paragraph(layout.problem or "Laying out…") end
    top = pane:bottom()
  end)
  if not (layout and layout.width) then return end
  local bottom = box.y + box.height - FOOTER
  local room = Ui.box(box.x, top, box.width, bottom - top + MARGIN)
  local hint = draw_layout(workbench, state, layout, room)
  local usual = (state.chosen.state and "" or "Click sets a breakpoint. ")
    .. "Wheel zooms, right drag pans."
  local footer = Ui.box(box.x + 12, bottom, box.width - 24, FOOTER)
  ui:label(hint or usual, footer, theme.small, hint and theme.ink or theme.faint)
end

return panel
