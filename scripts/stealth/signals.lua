-- Noises, shouts and flashes. Each is an event, broadcast to the guards that it reaches.
local signals = { RIPPLE_SECONDS = 0.6 }

-- Sound crosses any ground, and passes under a door.
local AS_SOUND = { costs = { door = 1, water = 1, mud = 1 } }

---Leaves a ring for view.lua to draw, and drops those that have faded.
---@param world wits.World
---@param kind "noise"|"shout"|"flash"
---@param x number
---@param y number
---@param range number
local function ripple(world, kind, x, y, range)
  local ripples, now = world.data.ripples, world:time()
  while ripples[1] and now - ripples[1].time > signals.RIPPLE_SECONDS do
    table.remove(ripples, 1)
  end
  table.insert(ripples, { kind = kind, x = x, y = y, range = range, time = now })
end

---Sound goes round walls, not through them: its range is measured along a path.
---@param world wits.World
---@param x number
---@param y number
---@param range number
function signals.noise(world, x, y, range)
  local hearers = world:within(x, y, "guard", range, function(guard)
    local guard_x, guard_y = guard:position()
    local way, length = world:path(x, y, guard_x, guard_y, AS_SOUND)
    return way and length <= range
  end)
  world:broadcast("noise", { x = x, y = y }, hearers)
  ripple(world, "noise", x, y, range)
end

---Tells the guard's squad, however far away, where it last saw the thief.
---@param guard wits.Agent
function signals.shout(guard)
  local x, y = guard:position()
  guard.world:broadcast("alert", guard.last_seen, guard:within(guard.squad))
  ripple(guard.world, "shout", x, y, 3)
end

---@param thief wits.Agent
---@param range number
function signals.flash(thief, range)
  local x, y = thief:position()
  local dazzled = thief:within("guard", range, function(guard) return guard:can_see(thief) end)
  thief.world:broadcast("flash", nil, dazzled)
  ripple(thief.world, "flash", x, y, range)
end

return signals
