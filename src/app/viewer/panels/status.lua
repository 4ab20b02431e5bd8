-- The strip along the bottom: the clock, the speed, a scale bar and where to find the keys.
local text = require "wits.app.viewer.text"
local theme = require "wits.app.viewer.theme"

---@type wits.Panel
local panel = { name = "status", side = "bar", height = 26 }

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

local function mode_of(viewer)
  local pace = viewer.pace
  if pace.paused then return "paused" end
  if pace.speed < 1 then return ("1/%g speed"):format(1 / pace.speed) end
  if pace.speed > 1 then return ("%g× speed"):format(pace.speed) end
  return viewer.session.status.finished and "finished" or ""
end

function panel.draw(viewer, ui, box)
  local screen, width, status = ui.screen, box.width, viewer.session.status
  local y = box.y + (box.height - text.height(theme.small)) / 2
  ui:fill(box, theme.strip)

  local summary = ("%.1f s     tick %d     %d agent%s"):format(
    status.ticks * status.tick,
    status.ticks,
    status.agents,
    status.agents == 1 and "" or "s"
  )
  local x = text.draw(screen, summary, 14, y, theme.small)
  text.draw(screen, mode_of(viewer), x + 20, y, theme.small, theme.accent)
  if width < 640 then return end
  x = width - 14 - text.width(screen, "F1 keys", theme.small)
  text.draw(screen, "F1 keys", x, y, theme.small)
  draw_scale_bar(screen, viewer.stage.camera.view.scale, x - 24, y)
end

return panel
