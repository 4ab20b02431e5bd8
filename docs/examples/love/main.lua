-- A LÖVE game with its brains in ai/. Copy the folder build/love/wits in beside this file.
-- luacheck: globals love
local wits = require "wits"

local TICK, PIXELS_PER_METRE = 1 / 60, 40
local ARROWS = { up = true, down = true, left = true, right = true }
local COLORS = { patrol = { 0.4, 0.6, 1 }, chase = { 1, 0.3, 0.3 }, gloat = { 1, 0.8, 0.2 } }

local world, thief
local speech, alarm, notice = {}, 0, ""
local unplayed, until_check = 0, 0

local function say(agent, text) speech[agent] = { text = text, ends = agent.world:time() + 2 } end

local function on_transition(_, _, to)
  if to == "chase" then alarm = 1 end
end

local function start(saved)
  if world then world:destroy() end
  speech = {}
  world = wits.load("ai", {
    globals = { say = say },
    on_transition = on_transition,
    on_fault = function(fault) notice = fault.message end,
    record = love.filesystem.getSaveDirectory() .. "/game.wits",
    saved = saved,
  })
  thief = world:find("thief")
  thief:set { driven = true }
end

function love.load()
  love.filesystem.createDirectory("saves") -- the save folder exists only once it holds something
  start()
end

-- The game's own physics: the thief goes as the scene wants, and slides along walls.
local function move_thief()
  local x, y = thief:position()
  local vx, vy = thief:velocity()
  if not world:is_wall(x + vx * 0.08, y) then x = x + vx * TICK end
  if not world:is_wall(x, y + vy * 0.08) then y = y + vy * TICK end
  thief:set { x = x, y = y }
end

local function reload_if_edited()
  if not world:needs_reload() then return end
  local _, summary = world:reload()
  notice = summary
end

function love.update(dt)
  unplayed = math.min(unplayed + dt, 0.25)
  while unplayed >= TICK do
    unplayed = unplayed - TICK
    world:step()
    move_thief()
  end
  alarm, until_check = math.max(alarm - dt, 0), until_check - dt
  if until_check <= 0 then
    until_check = 0.25
    reload_if_edited()
  end
end

function love.keypressed(key)
  if ARROWS[key] then world:press(key) end
  if key == "f5" then love.filesystem.write("saves/quick", assert(world:save())) end
  if key == "f9" then start((love.filesystem.read("saves/quick"))) end
end

function love.keyreleased(key)
  if ARROWS[key] then world:release(key) end
end

local function draw_walls()
  local map, size = world.map, PIXELS_PER_METRE
  love.graphics.setColor(0.3, 0.32, 0.38)
  for row = 0, map.height - 1 do
    for column = 0, map.width - 1 do
      if world:is_wall(column + 0.5, row + 0.5) then
        love.graphics.rectangle("fill", column * size, row * size, size, size)
      end
    end
  end
end

local function draw_agent(agent)
  local x, y = agent:position()
  x, y = x * PIXELS_PER_METRE, y * PIXELS_PER_METRE
  love.graphics.setColor(COLORS[agent:state()] or { 0.4, 1, 0.5 })
  love.graphics.circle("fill", x, y, agent:get("radius") * PIXELS_PER_METRE)
  local said = speech[agent]
  if said and world:time() < said.ends then
    love.graphics.printf(said.text, x - 60, y - 36, 120, "center")
  end
end

function love.draw()
  love.graphics.clear(0.1 + 0.2 * alarm, 0.1, 0.12)
  draw_walls()
  for _, agent in ipairs(world:agents()) do
    draw_agent(agent)
  end
  love.graphics.setColor(1, 1, 1)
  local help = "Arrows move, F5 saves, F9 loads. Caught: %d"
  love.graphics.print(help:format(world.data.catches), 12, 12)
  love.graphics.print(notice, 12, 452)
end
