-- The links of a Tiled map: its lines of class `link`.
local properties = require "wits.map.properties"

local LONGEST = 1000000 -- metres

local links = {}

---@param object wits.MapObject
---@return boolean
function links.is_link(object)
  local is_line = object.shape == "polyline"
  return is_line and object.class:lower() == "link"
end

---@param object wits.MapObject
---@param terrain integer?
---@param node wits.map.Node
---@return wits.map.Link
function links.read(object, terrain, node)
  local from, to = object.points[1], object.points[2]
  if #object.points ~= 2 then node:refuse("a link has two points, not %d", #object.points) end
  local given = node:with_fields {
    length = properties.find(object.properties, "length"),
    one_way = properties.find(object.properties, "one_way"),
  }
  local length = given:number("length", false) or nil
  if length and (length < 0 or length > LONGEST) then
    node:refuse("'length' is %s; expected a number from 0 to %d", length, LONGEST)
  end
  return {
    from = { x = from.x, y = from.y },
    to = { x = to.x, y = to.y },
    terrain = terrain,
    length = length,
    one_way = given:boolean("one_way", false),
  }
end

---@param link wits.map.Link in cells
---@param walls wits.map.Walls
---@param node wits.map.Node takes the blame
function links.check_ends(link, walls, node)
  for _, point in ipairs { link.from, link.to } do
    local column, row = math.floor(point.x), math.floor(point.y)
    local x, y = column - walls.left, row - walls.top
    if x < 0 or x >= walls.width or y < 0 or y >= walls.height then
      node:refuse("the link's end in cell %d, %d is outside the map", column, row)
    elseif walls.cells:byte(y * walls.width + x + 1) ~= 0 then
      node:refuse("the link's end in cell %d, %d is in a wall", column, row)
    end
  end
end

return links
