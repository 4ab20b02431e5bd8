-- The rules that bind every leader, the player too: recruiting, eating and revival.
local arena = require "arena"
local people = require "people"
local sight = require "sight"

local REVIVAL_CHOICES = 8

local leaders = {}

---@param leader wits.Agent
---@return number
function leaders.reach(leader)
  local params = leader.world.params
  return math.min(params.reach + params.reach_growth * math.sqrt(leader.size), params.most_reach)
end

---Stands a leader somewhere, alive and with no goal.
---@param leader wits.Agent
---@param point { x: number, y: number }
---@param size number
function leaders.place(leader, point, size)
  leader.size, leader.dead = math.floor(size), false
  leader:add_tag("leader")
  leader:set { x = point.x, y = point.y, heading = math.atan(-point.y, -point.x), visible = true }
  leader:stop()
end

---Takes in the nearest neutral within reach.
---@param leader wits.Agent
function leaders.recruit(leader)
  local neutral = leader:nearest("neutral", leaders.reach(leader))
  if not neutral then return end
  leader.size = leader.size + 1
  people.enlist(neutral, leader)
end

---@param victim wits.Agent
function leaders.kill(victim)
  local params = victim.world.params
  victim.revival_size =
    math.floor(math.max(victim.size * params.revival_share, params.least_revival_size))
  victim.size, victim.dead, victim.deaths = 0, true, victim.deaths + 1
  victim.died_at = victim.world:time()
  victim:remove_tag("leader")
  victim:set { visible = false }
  victim:stop()
end

---Eats every leader within reach that is small enough.
---@param eater wits.Agent
function leaders.eat(eater)
  local victim = eater:nearest("leader", leaders.reach(eater), sight.is_prey)
  if not victim then return end
  local world = eater.world
  local share = math.ceil(victim.size * world.params.share)
  eater.size, world.data.eats = eater.size + share, world.data.eats + 1
  victim.eaten_by, victim.spoils = eater, share
  for _ = 1, math.min(share, #victim.followers) do
    people.enlist(table.remove(victim.followers), eater)
  end
  leaders.kill(victim)
  return leaders.eat(eater)
end

---@param leader wits.Agent one that is dead
---@return number seconds
function leaders.time_to_revival(leader)
  return leader.died_at + leader.world.params.revival_delay - leader.world:time()
end

---Brings a leader back at the loneliest of a few random points.
---@param leader wits.Agent
function leaders.revive(leader)
  local world, best, most_room = leader.world, nil, -1
  for _ = 1, REVIVAL_CHOICES do
    local point = arena.central_point(world)
    local room = select(2, world:nearest(point.x, point.y, "leader")) or math.huge
    if room > most_room then
      best, most_room = point, room
    end
  end
  leaders.place(leader, best --[[@as table]], leader.revival_size)
end

return leaders
