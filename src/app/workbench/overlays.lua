-- What agents sense, aim at, claim and leave behind, painted under them.
local perception = require "wits.app.workbench.perception"
local shapes = require "wits.app.workbench.shapes"
local theme = require "wits.app.workbench.theme"

local on_screen = require("wits.app.workbench.camera").on_screen

local TRAIL_SECONDS, TRAIL_POINTS = 6, 60
local SHORTEST_STROKE = 4 -- points; a trail seen from afar needs few of its own
local ARROWHEAD, CLAIM_MARGIN = 8, 4

---@alias wits.OverlayReach "off"|"selected"|"all"

---@class wits.Overlays
---@field reach table<"senses"|"targets"|"trails"|"claims", wits.OverlayReach>
---@field private trails table<integer, { x: number, y: number, tick: integer }[]> by agent
local Overlays = {}
Overlays.__index = Overlays

---@return wits.Overlays
function Overlays.new()
  local reach =
    { senses = "selected", targets = "selected", trails = "selected", claims = "selected" }
  return setmetatable({ reach = reach, trails = {} }, Overlays)
end

---@param agent wits.Overlay
local function paint_senses(screen, view, agent, selected, notes)
  local line = theme.faded(theme.warning, selected and 0.75 or 0.3)
  local fill = selected and theme.faded(theme.warning, 0.07) or nil
  for _, sense in ipairs(agent.senses) do
    local shape = sense.cone or { agent.x, agent.y, sense.range } ---@type table
    shape.kind, shape.line, shape.width = sense.cone and "polygon" or "circle", line, 1
    shape.fill = sense.cone and fill
    shapes.draw(screen, view, { shape })
    if selected and not sense.cone and sense.range * view.scale > 40 then
      local caption = ("%s %.3g m"):format(sense.tag or "anyone", sense.range)
      local y = agent.y - sense.range
      table.insert(notes, { x = agent.x, y = y, radius = 0, text = caption, color = line })
    end
  end
end

---An arrow to what it makes for, or from what it shuns.
---@param agent wits.Overlay
local function paint_target(screen, view, agent, selected)
  local shunned = agent.target.shunned
  local x0, y0 = on_screen(view, shunned and agent.target or agent)
  local x1, y1 = on_screen(view, shunned and agent or agent.target)
  local color = theme.faded(shunned and theme.bad or theme.accent, selected and 0.9 or 0.45)
  screen:line(x0, y0, x1, y1, color, selected and 1.5 or 1)
  shapes.arrowhead(screen, x0, y0, (x0 + x1) / 2, (y0 + y1) / 2, ARROWHEAD, color)
  local x, y = on_screen(view, agent.target)
  screen:circle(x, y, 5, color, 1.5)
end

---@return table shape round a claimed agent or cell
local function outline_of(held, view, color)
  if held.radius then
    local radius = held.radius + CLAIM_MARGIN / view.scale
    return { held.x, held.y, radius, kind = "circle", line = color }
  end
  local left, top = held.x - held.side / 2, held.y - held.side / 2
  local right, bottom = left + held.side, top + held.side
  return { left, top, right, top, right, bottom, left, bottom, kind = "polygon", line = color }
end

---A line from the holder to an outline of what it holds. Names are listed beside the holder.
---@param agent wits.Overlay
local function paint_claims(screen, view, agent, selected, notes)
  local color, names = theme.faded(theme.good, selected and 0.9 or 0.5), {}
  for _, claim in ipairs(agent.claims) do
    local held = claim.held
    if held.name then
      table.insert(names, held.name)
    else
      local x0, y0 = on_screen(view, claim.holder)
      local x1, y1 = on_screen(view, held)
      screen:line(x0, y0, x1, y1, color, selected and 1.5 or 1)
      shapes.draw(screen, view, { outline_of(held, view, color) })
    end
  end
  if not names[1] then return end
  local holder = agent.claims[1].holder
  local note = { x = holder.x, y = holder.y, radius = holder.radius }
  note.text, note.color = table.concat(names, ", "), color
  table.insert(notes, note)
end

---Adds where the agent is now, and drops what is too old, or has not happened since a rewind.
---@param agent wits.Overlay
---@param status wits.RunStatus
local function extend(trail, agent, status)
  local span = TRAIL_SECONDS / status.tick
  while trail[1] and trail[#trail].tick > status.ticks do
    table.remove(trail)
  end
  while trail[1] and trail[1].tick < status.ticks - span do
    table.remove(trail, 1)
  end
  if not trail[1] or status.ticks - trail[#trail].tick >= span / TRAIL_POINTS then
    table.insert(trail, { x = agent.x, y = agent.y, tick = status.ticks })
  end
  return trail
end

local function paint_trail(screen, view, agent, trail, selected)
  local x, y = on_screen(view, agent)
  for i = #trail, 1, -1 do
    local earlier_x, earlier_y = on_screen(view, trail[i])
    if i == 1 or math.abs(earlier_x - x) + math.abs(earlier_y - y) >= SHORTEST_STROKE then
      local opacity = (selected and 0.7 or 0.35) * (1 - (#trail - i) / (TRAIL_POINTS + 1))
      screen:line(x, y, earlier_x, earlier_y, theme.faded(theme.ink, opacity), selected and 2 or 1)
      x, y = earlier_x, earlier_y
    end
  end
end

---@private
---@param workbench wits.Workbench
---@return wits.Overlay[]
function Overlays:ask(workbench)
  local reach, camera, around = self.reach, workbench.viewport.camera, nil
  local shows_all = false
  for _, each in pairs(reach) do
    shows_all = shows_all or each == "all"
  end
  if shows_all then
    local view = camera.view
    local x, y = camera:to_world(view.width / 2, view.height / 2)
    around = { x, y, math.sqrt(view.width ^ 2 + view.height ^ 2) / 2 / view.scale }
  end
  local options = { selected = workbench.viewport.selected, around = around, senses = reach.senses }
  return (around or options.selected) and workbench:ask("overlays", options) or {}
end

---@param workbench wits.Workbench
---@param screen wits.Image
---@param view wits.View
function Overlays:paint(workbench, screen, view)
  local trails, notes = {}, workbench.viewport.notes
  if self.reach.senses ~= "off" then perception.paint_noises(workbench, screen, view) end
  for _, agent in ipairs(self:ask(workbench)) do
    local selected = agent.id == workbench.viewport.selected
    local function shows(name)
      return self.reach[name] == "all" or selected and self.reach[name] ~= "off"
    end
    if shows("trails") then
      trails[agent.id] = extend(self.trails[agent.id] or {}, agent, workbench.connection.status)
      paint_trail(screen, view, agent, trails[agent.id], selected)
    end
    paint_senses(screen, view, agent, selected, notes)
    perception.paint_memories(screen, view, agent, selected, notes)
    if shows("claims") then paint_claims(screen, view, agent, selected, notes) end
    if agent.target and shows("targets") then paint_target(screen, view, agent, selected) end
  end
  self.trails = trails
end

return Overlays
