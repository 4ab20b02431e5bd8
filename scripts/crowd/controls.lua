-- The keys and the pointer.
local match = require "match"

local DEAD_ZONE = 0.5 -- a pointer this near the player means "stand"

---The player runs for the pointer from a click until the next arrow key.
local function steer(world, player, clicked)
  local dx, dy = world:arrows()
  local x, y = world:pointer()
  player.pointing = dx == 0 and dy == 0 and (clicked or player.pointing)
  if player.pointing and x then return player:seek(x, y, { within = DEAD_ZONE }) end
  player:move(dx, dy)
end

local controls = {}

---@param world wits.World
function controls.read(world)
  local data, down = world.data, select(3, world:pointer()) or false
  local clicked = down and not data.button_down
  data.button_down = down

  local go = clicked or world:key_pressed("space") or world:key_pressed("return")
  if world:key_pressed("r") or go and data.phase == "over" then
    match.restart(world)
  elseif go and data.phase == "waiting" then
    match.start(world)
  elseif world:key_pressed("p") or world:key_pressed("escape") or go and data.paused then
    match.toggle_pause(world)
  end

  local player = data.leaders[1]
  if data.phase == "running" and not (player.tier or player.dead) then
    steer(world, player, clicked)
  end
end

return controls
