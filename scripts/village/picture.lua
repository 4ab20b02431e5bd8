-- Draws the village, and what is on everyone's mind.
local needs = require "needs"
local places = require "places"

---@param g wits.Canvas
---@param place village.Place
---@param name string
---@param color string "#rrggbb"
local function ground(g, place, name, color)
  g:circle(place.x, place.y, place.radius, { color = color .. "90", fill = color .. "28" })
  g:text(place.x, place.y + place.radius + 0.5, name, { color = color, size = 13 })
end

---@param g wits.Canvas
---@param place village.Place
---@param size number
---@param color string
local function house(g, place, size, color)
  local outline = { { -1, 0.8 }, { -1, -0.2 }, { 0, -1.1 }, { 1, -0.2 }, { 1, 0.8 } }
  for _, point in ipairs(outline) do
    point[1], point[2] = place.x + point[1] * size, place.y + point[2] * size
  end
  g:polygon(outline, { color = color, fill = color .. "40" })
end

---@param world wits.World
---@param g wits.Canvas
local function scenery(world, g)
  local field, well, camp = places.field, places.well, places.camp
  ground(g, field, "field", "#a6c34d")
  for row = -4, 4 do
    local half = math.sqrt(field.radius ^ 2 - row ^ 2) - 0.4
    g:line(field.x - half, field.y + row, field.x + half, field.y + row, { color = "#a6c34d50" })
  end
  ground(g, places.granary, ("granary: %d"):format(world.data.grain), "#f0c040")
  house(g, places.granary, 1.1, "#f0c040")
  ground(g, well, "well", "#56d8e8")
  g:circle(well.x, well.y, 0.6, { color = "#56d8e8", fill = "#56d8e860" })
  ground(g, places.inn, "inn", "#f79ac0")
  house(g, places.inn, 1.4, "#f79ac0")
  ground(g, camp, ("camp: %d stolen"):format(world.data.stolen), "#f2544b")
  for _, hut in ipairs(places.huts) do
    house(g, hut, hut.radius, "#c59bf7")
  end
end

---@param g wits.Canvas
---@param agent wits.Agent
local function stars(g, agent)
  local x, y = agent:position()
  for star = 1, 3 do
    local angle = agent.world:time() * 6 + star * 2.1
    g:circle(x + 0.8 * math.cos(angle), y + 0.8 * math.sin(angle), 0.13, { fill = "yellow" })
  end
end

---A bar for each need, over its head.
---@param g wits.Canvas
---@param villager wits.Agent
local function draw_villager(g, villager)
  local x, y = villager:position()
  for i, need in ipairs(needs.ALL) do
    local height = 0.05 + 0.7 * math.min(needs.level(villager, need.name), 1)
    g:rect(x - 0.68 + i * 0.23, y - 0.55 - height, 0.18, height, { fill = need.color })
  end
  if villager.grain > 0 then g:circle(x + 0.5, y, 0.28, { fill = "gold" }) end
  if villager:in_state("dazed") then stars(g, villager) end
end

---@param g wits.Canvas
---@param raider wits.Agent
local function draw_raider(g, raider)
  local x, y = raider:position()
  if (raider.sack or 0) > 0 then
    g:circle(x - 0.55, y - 0.3, 0.2 + 0.06 * raider.sack, { fill = "gold" })
  end
  if raider.victim and raider.victim:exists() then
    local to_x, to_y = raider.victim:position()
    g:line(x, y, to_x, to_y, { color = "red", width = 3 })
  end
  if raider:in_state("stunned") then stars(g, raider) end
end

---@param world wits.World
---@param g wits.Canvas
return function(world, g)
  scenery(world, g)
  for _, villager in ipairs(world:agents("villager")) do
    draw_villager(g, villager)
  end
  local raider = world:find("raider")
  if raider then draw_raider(g, raider) end
  g:hud("Space stuns the raider while it raids.")
  for _, need in ipairs(needs.ALL) do
    g:hud(need.name, { color = need.color, at = "top_right", size = 13 })
  end
end
