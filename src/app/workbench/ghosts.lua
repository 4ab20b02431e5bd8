-- After a redo: where agents went in the run before it, dotted, beside where they go now.
local theme = require "wits.app.workbench.theme"

local on_screen = require("wits.app.workbench.camera").on_screen

local DOT_SPACING = 7 -- points
local LONGEST_LEG = 4000 -- points; a longer one is far out of view, or a leap
local SMALLEST_GHOST = 7

local ghosts = {}

---The part of a trail up to a step, which ends exactly there if the trail goes on.
---@param trail wits.Trail
---@return wits.Trail
local function up_to(trail, step)
  local part = {}
  for i, place in ipairs(trail) do
    local before = trail[i - 1]
    if place.step > step then
      if not before then break end
      local share = (step - before.step) / (place.step - before.step)
      local x, y = before.x + (place.x - before.x) * share, before.y + (place.y - before.y) * share
      part[i] = { step = step, x = x, y = y }
      break
    end
    part[i] = place
  end
  return part
end

local function paint_dots(screen, view, trail, color)
  local owed = 0
  for i = 2, #trail do
    local x0, y0 = on_screen(view, trail[i - 1])
    local x1, y1 = on_screen(view, trail[i])
    local length = math.sqrt((x1 - x0) ^ 2 + (y1 - y0) ^ 2)
    while owed < length and length < LONGEST_LEG do
      local share = owed / length
      screen:circle(x0 + (x1 - x0) * share, y0 + (y1 - y0) * share, 1.6, color)
      owed = owed + DOT_SPACING
    end
    owed = math.max(owed - length, 0)
  end
end

local function paint_line(screen, view, trail, color)
  for i = 2, #trail do
    local x0, y0 = on_screen(view, trail[i - 1])
    local x1, y1 = on_screen(view, trail[i])
    screen:line(x0, y0, x1, y1, color, 2)
  end
end

---@param redo wits.Redo
---@return { old: wits.Trail, new: wits.Trail }
local function trails_of(workbench, redo, id)
  local state = workbench.ui:state(ghosts)
  if state.redo ~= redo then
    state.redo, state.trails = redo, {}
  end
  state.trails[id] = state.trails[id] or { old = redo.before:trail(id), new = redo.after:trail(id) }
  return state.trails[id]
end

---They stay until a second after the end of what was redone.
---@param workbench wits.Workbench
---@param screen wits.Image
---@param view wits.View
function ghosts.paint(workbench, screen, view)
  local session, selected = workbench.session, workbench.viewport.selected
  local redo, step = workbench.timeline.redo, session.connection.status.steps
  if not (redo and redo.difference) or step > redo.before.reached + session:ticks_in(1) then
    return
  end
  local shown = { [selected or 0] = true }
  for _, id in ipairs(redo.ghosts) do
    shown[id] = true
  end
  for id in pairs(shown) do
    local trails = trails_of(workbench, redo, id)
    local strength = (id == selected or id == redo.difference.agent) and 1 or 0.6
    local old, color = up_to(trails.old, step), theme.faded(theme.warning, strength)
    paint_line(screen, view, up_to(trails.new, step), theme.faded(theme.ink, strength * 0.45))
    paint_dots(screen, view, old, color)
    if old[1] then
      local x, y = on_screen(view, old[#old])
      screen:circle(x, y, math.max(view.scale / 2, SMALLEST_GHOST), color, 2)
    end
  end
end

return ghosts
