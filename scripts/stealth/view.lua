-- What the window shows on top of the map and the agents.
local level = require "level"
local wits = require "wits"

local RAYS = 60 -- to a cone
local FLASH_SECONDS = 0.6

-- Each is { r, g, b }.
local CALM, WARY, ANGRY = { 1, 0.92, 0.6 }, { 1, 0.6, 0.25 }, { 1, 0.3, 0.28 }

---@param color number[]
---@param opacity number
---@return wits.Color
local function faded(color, opacity) return { color[1], color[2], color[3], opacity } end

---The outline of what a guard sees: a fan of rays, each cut short by the first wall.
---@param guard wits.Agent
---@return wits.Point[]
local function cone_of(guard)
  local world = guard.world
  local x, y = guard:position()
  local range, width = world.params.sight, math.rad(world.params.cone)
  local outline = { { x, y } }
  for ray = 0, RAYS do
    local angle = guard:get("heading") + width * (ray / RAYS - 0.5)
    local far_x, far_y = x + range * math.cos(angle), y + range * math.sin(angle)
    local wall_x, wall_y = world:raycast(x, y, far_x, far_y)
    table.insert(outline, { wall_x or far_x, wall_y or far_y })
  end
  return outline
end

---@param g wits.Canvas
---@param guard wits.Agent
local function draw_guard(g, guard)
  local x, y = guard:position()
  if guard:in_state("dazzled") then return g:text(x, y - 0.8, "* * *") end
  local color = guard:in_state("duty") and CALM or guard:in_state("chase") and ANGRY or WARY
  g:polygon(cone_of(guard), { fill = faded(color, 0.18), color = faded(color, 0.3), width = 1 })
  if color == CALM then return end
  g:text(x, y - 0.85, color == ANGRY and "!" or "?", { color = color, size = 22 })
  local memory = wits.memories(guard)[1]
  if memory then g:circle(memory.x, memory.y, 0.35, { color = faded(WARY, memory.awareness) }) end
end

---@param g wits.Canvas
---@param thief wits.Agent
local function draw_flash(g, thief)
  local flash = thief.flash
  local age = flash and (thief.world:time() - flash.time) / FLASH_SECONDS or 1
  if age >= 1 then return end
  g:circle(flash.x, flash.y, flash.range * math.sqrt(age), { fill = { 1, 1, 1, 0.7 * (1 - age) } })
end

---@param g wits.Canvas
---@param thief wits.Agent
local function draw_places(g, thief)
  local world = thief.world
  local den, jewel = level.place(world, "den"), level.place(world, "jewel")
  g:circle(den.x, den.y, 0.8, { color = "green", fill = "#45c06030" })

  local x, y = jewel.x, jewel.y
  if thief.has_jewel then
    x, y = thief:position()
    y = y - 0.8
  end
  g:circle(x, y, 0.55 + 0.08 * math.sin(4 * world:time()), { fill = "#56d8e830" })
  local facets = { { x, y - 0.35 }, { x + 0.28, y }, { x, y + 0.35 }, { x - 0.28, y } }
  g:polygon(facets, { color = "white", fill = "cyan" })

  local shutter = level.place(world, "shutter")
  if world:is_wall(shutter.x, shutter.y) then
    g:rect(shutter.x, shutter.y, shutter.width, shutter.height, { color = "red", fill = "maroon" })
  end
end

---@param g wits.Canvas
---@param thief wits.Agent
local function draw_hud(g, thief)
  local score = thief.world.data.score
  g:hud(thief.has_jewel and "Get back to the green ring" or "Steal the jewel", { color = "cyan" })
  local tally = "Flashes %d    Escaped %d    Caught %d"
  g:hud(tally:format(thief.flashes, score.escaped, score.caught), { at = "top_right" })
  local keys = "Arrows: sneak    Shift: run    Space: throw a pebble    F: flash    R: restart"
  g:hud(thief:in_state("demo") and "Press an arrow key to take over" or keys, { at = "top" })
  if thief:in_state("caught") then g:hud("Caught", { at = "center", size = 40, color = "red" }) end
  if thief:in_state("escaped") then
    g:hud("A clean getaway", { at = "center", size = 40, color = "green" })
  end
end

---@param world wits.World
---@param g wits.Canvas
return function(world, g)
  local thief = assert(world:find("player"))
  for _, guard in ipairs(world:agents("guard")) do
    draw_guard(g, guard)
  end
  draw_flash(g, thief)
  draw_places(g, thief)
  draw_hud(g, thief)
end
