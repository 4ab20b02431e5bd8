-- The switches of all that is drawn on the viewport.
local Overlays = require "wits.app.workbench.overlays"
local Pane = require "wits.app.workbench.ui.pane"
local Ui = require "wits.app.workbench.ui"

local REACHES = { "off", "selected", "all" }
local NEXT_REACH = { selected = "all", all = "off", off = "selected" }
local REACHING = {
  { name = "senses", title = "Senses", key = "ctrl+1", help = "Sense ranges and cones" },
  { name = "targets", title = "Targets", key = "ctrl+2", help = "Targets" },
  { name = "trails", title = "Trails", key = "ctrl+3", help = "Trails" },
  { name = "claims", title = "Claims", key = "ctrl+5", help = "Claims" },
}
local LAYERS = {
  { name = "labels", title = "Labels", key = "f2", help = "Labels" },
  { name = "routes", title = "Paths", key = "f3", help = "Routes and paths" },
  { name = "grid", title = "Grid", key = "f4", help = "Grid" },
  { name = "states", title = "State colours", key = "ctrl+4", help = "Colour agents by state" },
}

---@param workbench wits.Workbench
---@return wits.Overlays
local function overlays_of(workbench)
  local state = workbench.ui:state("overlays")
  state.overlays = state.overlays or Overlays.new()
  return state.overlays
end

---@param pane wits.Pane
local function add_reach(pane, overlay, reach)
  local row, ui = pane:row(Ui.ROW + 7), pane.ui
  if not row then return end
  ui:label(overlay.title, row)
  local x = row.x + 66
  for _, choice in ipairs(REACHES) do
    local box = Ui.box(x, row.y + 2, ui:button_width(choice), Ui.ROW + 2)
    if ui:button(choice, box, reach[overlay.name] == choice) then reach[overlay.name] = choice end
    x = x + box.width + 3
  end
end

---@type wits.Panel
local panel =
  { name = "overlays", title = "Overlays", key = "ctrl+o", side = "bottom", commands = {} }

function panel.paint(workbench, screen, view)
  local overlays = overlays_of(workbench)
  overlays:paint(workbench, screen, view)
end

function panel.draw(workbench, ui, box)
  Pane.show(ui, panel, box, function(pane)
    for _, overlay in ipairs(REACHING) do
      add_reach(pane, overlay, overlays_of(workbench).reach)
    end
    local titles, on = {}, {}
    for i, layer in ipairs(LAYERS) do
      titles[i], on[i] = layer.title, workbench.viewport.shown[layer.name]
    end
    local clicked = pane:buttons(titles, on)
    if clicked then workbench:perform("view." .. LAYERS[clicked].name) end
  end)
end

local function define(overlay, perform)
  local name, key, help = "view." .. overlay.name, overlay.key, overlay.help
  table.insert(panel.commands, { name = name, key = key, help = help, perform = perform })
end

for _, overlay in ipairs(REACHING) do
  define(overlay, function(workbench)
    local reach = overlays_of(workbench).reach
    reach[overlay.name] = NEXT_REACH[reach[overlay.name]]
    workbench.notice = { text = overlay.title .. ": " .. reach[overlay.name], time = workbench.now }
  end)
end
for _, layer in ipairs(LAYERS) do
  define(
    layer,
    function(workbench)
      workbench.viewport.shown[layer.name] = not workbench.viewport.shown[layer.name]
    end
  )
end

return panel
