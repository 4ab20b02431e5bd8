-- The strip along the bottom: the clock, the speed, a scale bar and a switch for each panel.
local Ui = require "wits.app.workbench.ui"
local terminal = require "wits.app.cli.terminal"
local text = require "wits.app.workbench.text"
local theme = require "wits.app.workbench.theme"

local SCALE_BAR, CLOCK_WIDTH = 180, 400 -- the room that they need
local HELP = "F1 keys"

local function draw_scale_bar(screen, scale, right, y)
  local metres = 10 ^ math.floor(math.log(120 / scale, 10))
  if 5 * metres * scale <= 120 then metres = 5 * metres end
  local caption, length = ("%g m"):format(metres), math.floor(metres * scale + 0.5)
  local left = math.floor(right) - length
  screen:box(left, y + 11, length, 1, theme.dim)
  screen:box(left, y + 6, 1, 5, theme.dim)
  screen:box(left + length - 1, y + 6, 1, 5, theme.dim)
  text.draw(screen, caption, left - 8 - text.width(screen, caption, theme.small), y, theme.small)
end

local function mode_of(workbench)
  local pace = workbench.pace
  if pace.paused then return "paused" end
  if pace.hurried then return "hurrying" end
  if pace.speed < 1 then return ("1/%g speed"):format(1 / pace.speed) end
  if pace.speed > 1 then return ("%g× speed"):format(pace.speed) end
  return workbench.connection.status.finished and "finished" or ""
end

---Pause or play, and one tick.
---@param workbench wits.Workbench
---@param ui wits.Ui
---@return number right
local function draw_transport(workbench, ui, box)
  local screen, y = ui.screen, box.y + box.height / 2
  local function triangle(x) screen:polygon({ x, y - 5, x + 8, y, x, y + 5 }, theme.dim) end
  local function bar(x) screen:box(x, y - 5, 3, 10, theme.dim) end
  if ui:button("", Ui.box(4, y - 10, 24, 20), false, true) then workbench:perform("run.pause") end
  if ui:button("", Ui.box(28, y - 10, 24, 20), false, true) then workbench:perform("run.step") end
  if workbench.pace.paused then
    triangle(13)
  else
    bar(12)
    bar(17)
  end
  triangle(34)
  bar(42)
  return 60
end

---Draws the help's switch, and those of as many other panels as fit.
---@param workbench wits.Workbench
---@param ui wits.Ui
---@return number left
local function draw_switches(workbench, ui, box)
  local switches, left = {}, box.width - 6 - ui:button_width(HELP)
  for _, panel in ipairs(workbench.registry.panels) do
    local width = panel.key and panel.name ~= "help" and ui:button_width(panel.name) + 2
    if width and left - width < CLOCK_WIDTH then break end
    if width then
      switches[#switches + 1], left = panel.name, left - width
    end
  end
  if left >= CLOCK_WIDTH then table.insert(switches, "help") end
  local x = left
  for _, name in ipairs(switches) do
    local label = name == "help" and HELP or name
    local button = Ui.box(x, box.y + 3, ui:button_width(label), box.height - 6)
    if ui:button(label, button, workbench.dock.open[name], true) then
      workbench:perform("panel." .. name)
    end
    x = x + button.width + 2
  end
  return left
end

---@type wits.Panel
local panel = { name = "status", side = "bar", height = 26 }

function panel.draw(workbench, ui, box)
  local screen, status = ui.screen, workbench.connection.status
  local y = box.y + (box.height - text.height(theme.small)) / 2
  ui:fill(box, theme.strip)
  local seconds, agents = status.ticks * status.tick, terminal.count(status.agents, "agent")
  local summary = ("%.1f s    tick %d    %s"):format(seconds, status.ticks, agents)
  local x = text.draw(screen, summary, draw_transport(workbench, ui, box), y, theme.small)
  text.draw(screen, mode_of(workbench), x + 16, y, theme.small, theme.accent)
  x = draw_switches(workbench, ui, box)
  if x >= CLOCK_WIDTH + SCALE_BAR then
    draw_scale_bar(screen, workbench.viewport.camera.view.scale, x - 20, y)
  end
end

return panel
