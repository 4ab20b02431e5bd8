-- What the game draws in the arena, on top of the agents that wits draws itself.
local hud = require "hud"
local leaders = require "leaders"
local sight = require "sight"

local DANGER, TEMPTATION = "#ff5c52", "#62e884"
local BURST = 0.7 -- seconds for which a ring spreads from a victim
local FAR, COMPASS = 17, 7 -- a rival beyond the first is shown by an arrow at the second

local function faded(color, opacity) return ("%s%02x"):format(color, math.floor(255 * opacity)) end

---The colour of what a leader means to the player, if it means anything.
local function warning(leader, player)
  if player.dead or leader == player then return nil end
  return sight.is_threat(leader, player) and DANGER or sight.is_prey(leader, player) and TEMPTATION
end

local function draw_leader(g, leader, player)
  local x, y = leader:position()
  local reach, color = leaders.reach(leader), warning(leader, player)
  g:circle(x, y, reach, { fill = faded(leader.shade, 0.2) })
  if color then g:circle(x, y, reach + 1.6, { color = faded(color, 0.8), width = 2.5 }) end
  local caption = ("%d  %s"):format(leader.size, leader:state() or leader.name)
  g:text(x, y - 2, caption, { color = color or "white", fill = "#0c0e13f0", size = 15 })
end

local function draw_burst(g, victim)
  local x, y = victim:position()
  local age = (victim.world:time() - victim.died_at) / BURST
  if age >= 1 then return end
  g:circle(x, y, 1 + 6 * age, { color = faded(victim.shade, 1 - age), width = 6 })
  g:text(x, y - 3.5 - 2 * age, "+" .. victim.spoils, { color = victim.eaten_by.shade, size = 26 })
end

local function draw_arrow(g, rival, player)
  local distance = player:distance(rival)
  if distance < FAR then return end
  local x, y = player:position()
  local rival_x, rival_y = rival:position()
  local dx, dy = (rival_x - x) / distance, (rival_y - y) / distance
  local function corner(ahead, aside)
    return { x + dx * ahead - dy * aside, y + dy * ahead + dx * aside }
  end
  local arrow = { corner(COMPASS + 0.9, 0), corner(COMPASS, 0.4), corner(COMPASS, -0.4) }
  g:polygon(arrow, { fill = faded(rival.shade, 0.55) })
end

local display = {}

---@param world wits.World
---@param g wits.Canvas
function display.draw(world, g)
  local player, running = world.data.leaders[1], world.data.phase == "running"
  for _, leader in ipairs(world.data.leaders) do
    if leader.dead then
      draw_burst(g, leader)
    else
      draw_leader(g, leader, player)
      if running and not player.dead then draw_arrow(g, leader, player) end
    end
  end
  -- The view widens as the crowd grows, and takes in the whole arena while there is none to lead.
  if running and not player.dead then g:camera(player, 2.6 - math.min(player.size / 250, 0.6)) end
  hud.draw(world, g)
end

return display
