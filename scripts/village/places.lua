-- Where things are. Each place is a circle.

---@class village.Place
---@field x number
---@field y number
---@field radius number

---@return village.Place
local function place(x, y, radius) return { x = x, y = y, radius = radius } end

local places = {
  field = place(7, 18, 5),
  granary = place(21, 20, 2.2),
  well = place(17, 11, 1.6),
  inn = place(29, 9.5, 2.6),
  camp = place(40.5, 9, 2),
  huts = { place(5, 7.5, 1.4), place(10.5, 5, 1.4), place(16, 4, 1.4), place(21.5, 4, 1.4) },
  round = { { 12, 12 }, { 12, 8 }, { 24, 8 }, { 24, 15 } }, -- the warden's
}

---Spawns a ring of spots for villagers to claim: `share` of one for each of them.
---@param world wits.World
---@param where village.Place
function places.add_spots(world, where, tag, share)
  local count = math.ceil(share * world.params.villagers)
  local reach = count > 1 and 0.7 * where.radius or 0
  for i = 1, count do
    local angle = 2 * math.pi * i / count
    local x, y = where.x + reach * math.cos(angle), where.y + reach * math.sin(angle)
    world:spawn { tags = { tag }, x = x, y = y, radius = 0.15, solid = false, color = "gray" }
  end
end

return places
