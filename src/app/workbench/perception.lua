-- Paints what agents remember, how aware they are, and noises as they spread.
local on_screen = require("wits.app.workbench.camera").on_screen
local theme = require "wits.app.workbench.theme"

local GAUGE_WIDTH, GAUGE_HEIGHT, GAUGE_GAP = 5, 24, 9
local SMALLEST_GHOST = 6
local NOISE_SECONDS = 0.8

local perception = {}

---@param awareness number
local function color_of(awareness) return awareness >= 1 and theme.bad or theme.warning end

---A bar beside the agent, which fills with its strongest memory.
---@param agent wits.Overlay
local function paint_gauge(screen, view, agent, awareness)
  local x, y = on_screen(view, agent)
  x, y = x + agent.radius * view.scale + GAUGE_GAP, y - GAUGE_HEIGHT / 2
  screen:box(x - 1, y - 1, GAUGE_WIDTH + 2, GAUGE_HEIGHT + 2, theme.plate)
  screen:box(x, y, GAUGE_WIDTH, GAUGE_HEIGHT, theme.faint)
  local filled = GAUGE_HEIGHT * awareness
  screen:box(x, y + GAUGE_HEIGHT - filled, GAUGE_WIDTH, filled, color_of(awareness))
end

---@param agent wits.Overlay
---@param memory wits.MemoryInfo
local function paint_ghost(screen, view, agent, memory, selected, notes)
  local strength = (0.35 + 0.65 * memory.awareness) * (selected and 1 or 0.6)
  local color = color_of(memory.awareness)
  local radius = math.max(0.5 * view.scale, SMALLEST_GHOST)
  local from_x, from_y = on_screen(view, agent)
  local x, y = on_screen(view, memory)
  screen:line(from_x, from_y, x, y, theme.faded(color, 0.3 * strength), 1)
  screen:circle(x, y, radius, theme.faded(color, strength), 1.5)
  if memory.visible then return end
  screen:circle(x, y, radius, theme.faded(color, 0.3 * strength))
  if not selected then return end
  local caption = ("%s, %s"):format(memory.title, memory.how)
  local note = { x = memory.x, y = memory.y, radius = radius / view.scale }
  note.text, note.color = caption, color
  table.insert(notes, note)
end

---@param screen wits.Image
---@param view wits.View
---@param agent wits.Overlay
---@param selected boolean
---@param notes wits.Note[] to add to
function perception.paint_memories(screen, view, agent, selected, notes)
  for _, memory in ipairs(agent.memories) do
    paint_ghost(screen, view, agent, memory, selected, notes)
  end
  if agent.memories[1] then paint_gauge(screen, view, agent, agent.memories[1].awareness) end
end

---On a map, the cells that the sound has just reached. Elsewhere, a ring.
---@param noise wits.ShownNoise
local function paint_noise(screen, view, noise)
  local cells, opacity = noise.cells, 1 - noise.age
  if not cells then
    local x, y = on_screen(view, noise)
    return screen:circle(x, y, noise.front * view.scale, theme.faded(theme.accent, opacity), 1.5)
  end
  local side = noise.cell * view.scale
  for i = 1, #cells, 3 do
    local x, y = on_screen(view, { x = cells[i], y = cells[i + 1] })
    local cells_behind = (noise.front - cells[i + 2]) / noise.cell
    local color = theme.faded(theme.accent, 0.4 * opacity / (1 + cells_behind))
    screen:box(x - side / 2, y - side / 2, side, side, color)
  end
end

---@param workbench wits.Workbench
---@param screen wits.Image
---@param view wits.View
function perception.paint_noises(workbench, screen, view)
  for _, noise in ipairs(workbench:ask("noises", NOISE_SECONDS) or {}) do
    paint_noise(screen, view, noise)
  end
end

return perception
