-- The walled square, centred on the origin, and places in it.
local arena = { side = 80 }

arena.bounds = { -arena.side / 2, -arena.side / 2, arena.side / 2, arena.side / 2 }

---A random point of a square about the origin.
---@param side number
---@return { x: number, y: number }
function arena.point_in(side)
  return { x = (math.random() - 0.5) * side, y = (math.random() - 0.5) * side }
end

---@param world wits.World
---@return { x: number, y: number }
function arena.central_point(world) return arena.point_in(world.params.central_area) end

---To flee from such a point is to hold a random heading, and to run along any wall in the way.
---@return { x: number, y: number }
function arena.point_on_horizon()
  local angle, far = math.random() * 2 * math.pi, 100 * arena.side
  return { x = far * math.cos(angle), y = far * math.sin(angle) }
end

return arena
