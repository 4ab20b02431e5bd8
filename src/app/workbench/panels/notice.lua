-- The latest message, such as what a reload did, for a few seconds.
local text = require "wits.app.workbench.text"
local theme = require "wits.app.workbench.theme"

local SECONDS, FADING = 4, 0.4

---@type wits.Panel
local panel = { name = "notice" }

function panel.draw(workbench, ui)
  local screen = ui.screen
  local notice, view = workbench.notice, workbench.viewport.camera.view
  if not notice or workbench.now - notice.time > SECONDS then return end
  local opacity = (notice.time + SECONDS - workbench.now) / FADING
  local lines = text.wrap(screen, notice.text, view.width - 120, theme.body, 6)
  local width = text.widest(screen, lines, theme.body)

  local line_height = text.height(theme.body)
  local height = #lines * line_height + 16
  local x = (view.width - width - 48) / 2
  local taken = math.max(workbench.viewport.footer or 0, workbench.covered)
  local y = math.max(0, view.height - taken - height - 16)
  screen:box(x, y, width + 48, height, theme.faded(theme.panel, opacity), 8)
  screen:circle(
    x + 18,
    y + 8 + line_height / 2,
    4,
    theme.faded(notice.bad and theme.bad or theme.good, opacity)
  )
  for i, line in ipairs(lines) do
    local color = theme.faded(theme.ink, opacity)
    text.draw(screen, line, x + 32, y + 8 + (i - 1) * line_height, theme.body, color)
  end
end

return panel
