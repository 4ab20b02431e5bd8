-- What must hold in every run, and what `wits explore` must be able to bring about.
local properties = {}

---@param world wits.World
---@return integer
local function grain_carried(world)
  local raider = world:find("raider")
  local sum = raider and raider.sack or 0
  for _, villager in ipairs(world:agents("villager")) do
    sum = sum + villager.grain
  end
  return sum
end

properties.always = {
  ["the granary gives only what it has"] = function(world) return world.data.grain >= 0 end,

  -- This one visits every villager, so it is checked once a second.
  ["all grain is accounted for"] = function(world)
    if world:ticks() % 60 ~= 0 then return true end
    local village = world.data
    local left = village.first_stock + village.harvested - village.eaten - village.stolen
    return village.grain + grain_carried(world) == left
  end,
}

properties.sometimes = {
  ["the raider can get away with grain"] = function(world) return world.data.stolen > 0 end,

  ["the raider can be driven off"] = function(world)
    local raider = world:find("raider")
    return raider ~= nil and raider.nerve == 0 and raider:in_state("camp")
  end,
}

return properties
