-- The switches of all that is drawn on the stage.
local Overlays = require "wits.app.workbench.overlays"
local Pane = require "wits.app.workbench.ui.pane"
local Ui = require "wits.app.workbench.ui"

local REACHES = { "off", "selected", "all" }
local NEXT_REACH = { selected = "all", all = "off", off = "selected" }
local REACHING = {
  { name = "senses", title = "Senses", key = "ctrl+1", help = "Sense ranges and cones" },
  { name = "targets", title = "Targets", key = "ctrl+2", help = "Targets" },
  { name = "trails", title = "Trails", key = "ctrl+3", help = "Trails" },
}
local LAYERS = {
  { name = "labels", title = "Labels", key = "f2", help = "Labels" },
  { name = "routes", title = "Paths", key = "f3", help = "Routes and paths" },
  { name = "grid", title = "Grid", key = "f4", help = "Grid" },
  { name = "states", title = "State colours", key = "ctrl+4", help = "Colour agents by state" },
}

---@param viewer wits.Viewer
---@return wits.Overlays
local function overlays_of(viewer)
  local state = viewer.ui:state("overlays")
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

function panel.paint(viewer, screen, view) overlays_of(viewer):paint(viewer, screen, view) end

function panel.draw(viewer, ui, box)
  Pane.show(ui, panel, box, function(pane)
    for _, overlay in ipairs(REACHING) do
      add_reach(pane, overlay, overlays_of(viewer).reach)
    end
    local titles, on = {}, {}
    for i, layer in ipairs(LAYERS) do
      titles[i], on[i] = layer.title, viewer.stage.shown[layer.name]
    end
    local clicked = pane:buttons(titles, on)
    if clicked then viewer:perform("view." .. LAYERS[clicked].name) end
  end)
end

local function define(overlay, perform)
  local name, key, help = "view." .. overlay.name, overlay.key, overlay.help
  table.insert(panel.commands, { name = name, key = key, help = help, perform = perform })
end

for _, overlay in ipairs(REACHING) do
  define(overlay, function(viewer)
    local reach = overlays_of(viewer).reach
    reach[overlay.name] = NEXT_REACH[reach[overlay.name]]
    viewer.notice = { text = overlay.title .. ": " .. reach[overlay.name], time = viewer.now }
  end)
end
for _, layer in ipairs(LAYERS) do
  define(
    layer,
    function(viewer) viewer.stage.shown[layer.name] = not viewer.stage.shown[layer.name] end
  )
end

return panel
