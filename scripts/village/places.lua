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

---A random point in a place, so that those who go there do not all want the same spot.
---@param where village.Place
---@return number x, number y
function places.spot_in(where)
  local angle, reach = math.random() * 2 * math.pi, math.sqrt(math.random()) * where.radius * 0.8
  return where.x + reach * math.cos(angle), where.y + reach * math.sin(angle)
end

return places
