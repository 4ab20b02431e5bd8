-- The words on the screen: clock, ranking, news, and the prompt of each phase.
local leaders = require "leaders"
local match = require "match"

local LAST_SECONDS = 10

local function title_of(leader)
  return leader.tier and ("%s (%s)"):format(leader.name, leader.tier) or "You"
end

local function draw_clock(world, g)
  local left = math.max(0, math.ceil(world.params.length - world.data.clock - 1e-6))
  local color = left <= LAST_SECONDS and "red" or "white"
  g:hud(("%d:%02d"):format(left // 60, left % 60), { at = "top", size = 30, color = color })
end

local function draw_ranking(world, g, at, size)
  for place, leader in ipairs(match.ranking(world)) do
    g:hud(("%d.  %s   %d"):format(place, title_of(leader), leader.size), {
      at = at,
      size = size,
      color = leader:get("color"),
      fill = leader == world.data.leaders[1] and "#ffffff24",
    })
  end
end

local function draw_news(world, g)
  for _, victim in ipairs(world.data.leaders) do
    if victim.dead then
      local news = ("%s ate %s"):format(title_of(victim.eaten_by), title_of(victim))
      g:hud(news, { at = "top_right", color = victim.eaten_by:get("color") })
    end
  end
end

local function banner(g, text, color) g:hud(text, { at = "center", size = 38, color = color }) end

local function line(g, text, color) g:hud(text, { at = "center", size = 17, color = color }) end

local screens = {}

function screens.waiting(world, g)
  banner(g, "Crowd", world.data.leaders[1]:get("color"))
  line(g, "Run into grey people, and they follow you.")
  line(g, "Catch a leader ringed in green to eat its crowd.", "green")
  line(g, "One ringed in red can eat yours.", "red")
  line(g, "The largest crowd at the end wins.\n ")
  line(g, "Arrows or WASD steer, or click and point.\nP pauses, R restarts.\n ", "gray")
  line(g, "Press Space or click to start", "gold")
end

function screens.running(world, g)
  local player = world.data.leaders[1]
  draw_clock(world, g)
  draw_ranking(world, g, "top_left", 15)
  draw_news(world, g)
  if world.data.paused then
    banner(g, "Paused")
    line(g, "P goes on, R restarts", "gold")
  elseif player.dead then
    local wait = math.ceil(leaders.time_to_revival(player))
    banner(g, "Eaten by " .. player.eaten_by.name, player.eaten_by:get("color"))
    line(g, ("Back in %d with a crowd of %d"):format(wait, player.revival_size))
  end
end

function screens.over(world, g)
  local winner = match.ranking(world)[1]
  banner(g, winner.tier and winner.name .. " wins" or "You win!", winner:get("color"))
  draw_ranking(world, g, "center", 17)
  line(g, " \nPress Space or click to play again", "gold")
end

local hud = {}

---@param world wits.World
---@param g wits.Canvas
function hud.draw(world, g) screens[world.data.phase](world, g) end

return hud
