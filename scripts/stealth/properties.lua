-- What must hold in every round, and what `wits explore` must be able to bring about.
local properties = {}

---@param world wits.World
---@return wits.Agent
local function player(world) return assert(world:find("player")) end

properties.always = {
  ["no flash is used that the thief did not have"] = function(world)
    return player(world).flashes >= 0
  end,

  ["the thief is never inside a wall"] = function(world)
    return not world:is_wall(player(world):position())
  end,

  ["every search is given up in the end"] = function(world)
    if world:ticks() % 60 ~= 0 then return true end
    for _, guard in ipairs(world:agents("guard")) do
      local overdue = guard:time_in_state() > world.params.search_seconds + 60
      if overdue and guard:state() == "search" then return false end
    end
    return true
  end,
}

properties.sometimes = {
  ["the jewel can be stolen unseen"] = function(world)
    return player(world).has_jewel and not world.data.alarm
  end,

  ["the thief can get away"] = function(world) return world.data.score.escaped > 0 end,
}

return properties
