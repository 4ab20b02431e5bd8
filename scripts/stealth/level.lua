-- What the game reads from its map, and the shutter that it moves there.
local level = {}

---@param world wits.World
---@param key "id"|"name"
---@param value integer|string
---@return wits.MapObject?
function level.find(world, key, value)
  for _, object in ipairs(world.map.objects) do
    if object[key] == value then return object end
  end
end

---An object that the game cannot do without. It has `x` and `y`, so it serves as a target.
---@param world wits.World
---@param name string
---@return wits.MapObject
function level.place(world, name)
  local object = level.find(world, "name", name)
  return object or error(("the map has no object named '%s'"):format(name), 2)
end

---Whether the tile on the ground has the `noisy` property, as gravel does.
---@param world wits.World
---@param x number
---@param y number
---@return boolean
function level.is_noisy(world, x, y)
  local _, properties = world.map.layers[1]:tile(x // 1, y // 1)
  return properties ~= nil and properties.noisy == true
end

---@param world wits.World
---@param shut boolean
function level.set_shutter(world, shut)
  local shutter = level.place(world, "shutter")
  for y = shutter.y + 0.5, shutter.y + shutter.height do
    for x = shutter.x + 0.5, shutter.x + shutter.width do
      world:set_wall(x, y, shut)
    end
  end
end

return level
