-- Everything that the viewer is made of. A new panel, or a new set of commands, is one file and
-- one line here.

---@class wits.ViewerCommand
---@field name string for `viewer:perform`
---@field key? string a function key or a Ctrl chord, as plain keys are the scene's
---@field repeats? boolean while its key is held
---@field help string
---@field perform fun(viewer: wits.Viewer)

---@class wits.Panel
---@field name? string in `viewer.dock.open`
---@field title? string
---@field key? string opens and closes it, as the command "panel.NAME"; with none it starts open
---@field shut? boolean whether it starts closed even so
---@field side? "right"|"beside"|"bottom"|"bar" with none, it floats over the stage
---@field large? boolean whether it takes the most of its side
---@field height? number of a bar
---@field draw? fun(viewer: wits.Viewer, ui: wits.Ui, box: wits.Rect)
---@field paint? fun(viewer: wits.Viewer, screen: wits.Image, view: wits.View) under the agents
---@field open? fun(viewer: wits.Viewer) when its key has opened it
---@field update? fun(viewer: wits.Viewer) before each frame is drawn, open or not
---@field close? fun(viewer: wits.Viewer) once the window has gone
---@field commands? wits.ViewerCommand[]

-- In the order of the help. Bars stack from the bottom, and later floating panels lie on top.
local MODULES = {
  "commands",
  "panels.status",
  "panels.timeline",
  "file_commands",
  "panels.inspector",
  "panels.diagram",
  "panels.source",
  "panels.explain",
  "panels.console",
  "panels.breakpoints",
  "panels.cost",
  "panels.overlays",
  "panels.legend",
  "panels.problem",
  "panels.notice",
  "panels.help",
}

local parts = {
  panels = {}, ---@type wits.Panel[]
  commands = {}, ---@type wits.ViewerCommand[]
  by_name = {}, ---@type table<string, wits.ViewerCommand>
  by_key = {}, ---@type table<string, wits.ViewerCommand>
}

---@param command wits.ViewerCommand
local function add_command(command)
  assert(not parts.by_key[command.key], "two commands have the key " .. tostring(command.key))
  table.insert(parts.commands, command)
  parts.by_name[command.name] = command
  if command.key then parts.by_key[command.key] = command end
end

for _, module in ipairs(MODULES) do
  local panel = require("wits.app.workbench." .. module) ---@type wits.Panel
  table.insert(parts.panels, panel)
  if panel.key then
    add_command {
      name = "panel." .. panel.name,
      key = panel.key,
      help = panel.title,
      perform = function(viewer)
        viewer.dock:toggle(panel.name)
        if viewer.dock.open[panel.name] and panel.open then panel.open(viewer) end
      end,
    }
  end
  for _, command in ipairs(panel.commands or {}) do
    add_command(command)
  end
end

return parts
