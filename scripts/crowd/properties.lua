-- What must hold in every match, and what `wits explore` must be able to bring about.
local leaders = require "leaders"

local STRIDE = 30 -- ticks between checks, so that they cost a match next to nothing

---@param holds fun(leader: wits.Agent, match: table): boolean
---@return fun(world: wits.World): boolean
local function for_each_leader(holds)
  return function(world)
    if world:ticks() % STRIDE ~= 0 then return true end
    for _, leader in ipairs(world.data.leaders) do
      if not holds(leader, world.data) then return false end
    end
    return true
  end
end

local properties = {}

properties.always = {
  ["the living can be eaten, and the dead cannot"] = for_each_leader(
    function(leader) return leader:has_tag("leader") ~= leader.dead end
  ),

  ["a rival notices its death within a second"] = for_each_leader(function(leader, match)
    if not (leader.dead and leader.tier and match.phase == "running") then return true end
    return leader:in_state("Death") or leader.world:time() < leader.died_at + 1
  end),

  ["the eaten come back on time"] = for_each_leader(function(leader, match)
    if not leader.dead or match.paused or match.phase ~= "running" then return true end
    return leaders.time_to_revival(leader) > -1
  end),
}

properties.sometimes = {
  ["the player can eat a rival"] = function(world)
    for _, leader in ipairs(world.data.leaders) do
      if leader.eaten_by == world.data.leaders[1] then return true end
    end
    return false
  end,

  ["a match can be played to its end"] = function(world) return world.data.phase == "over" end,
}

return properties
