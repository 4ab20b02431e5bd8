-- Steers a player with the direction keys: at random, or along a path to something in the level.
local floor_of = require("wits.debug.picture").floor_of
local within_world = require("wits.debug.value_text").within_world

local random = math.random

local SHORT_STRIDE, LONG_STRIDE = 4, 40 -- ticks between corrections on a path
local PATIENCE = 6 -- corrections with no headway, after which a trip is given up
local LONGEST_TRIP = 200 -- corrections
local SURROUNDINGS = 12 -- cells round an agent that stand in for a world with no bounds

---@class wits.Walker
---@field arrived? boolean whether the last direction ended a trip
---@field private internals wits.Internals
---@field private cell number
---@field private agents? wits.Agent[]
---@field private trip? table
local Walker = {}
Walker.__index = Walker

---@param internals wits.Internals
---@param cell number metres that count as one place
---@return wits.Walker
function Walker.new(internals, cell)
  return setmetatable({ internals = internals, cell = cell }, Walker)
end

---@private
---@return wits.Agent?
function Walker:any_agent()
  self.agents = self.agents or self.internals.world:agents()
  local agent = self.agents[1] and self.agents[random(#self.agents)]
  if agent and agent:exists() then return agent end
  self.agents = nil
end

---An agent, an object of the map, or anywhere.
---@return number x, number y
---@return wits.Agent? agent
function Walker:any_spot()
  local map, agent, choice = self.internals.world.map, self:any_agent(), random(4)
  local x, y = 0.0, 0.0
  if agent then
    x, y = agent:position()
    if choice <= 2 then return x, y, agent end
  end
  local objects = choice == 3 and type(map) == "table" and map.objects
  local object = objects and objects[1] and objects[random(#objects)]
  if object then return object.x + object.width / 2, object.y + object.height / 2 end
  local reach = SURROUNDINGS * self.cell
  local box = floor_of(self.internals) or { x - reach, y - reach, x + reach, y + reach }
  x, y = box[1] + random() * (box[3] - box[1]), box[2] + random() * (box[4] - box[2])
  return within_world(x), within_world(y)
end

---@param player wits.Agent
function Walker:set_off(player)
  local world, from_x, from_y = self.internals.world, player:position()
  local x, y, agent = self:any_spot()
  local found, path = false, nil
  if self.internals.level then
    local options = { radius = player:get "radius" }
    found, path = self.internals.core.observe(world.path, world, from_x, from_y, x, y, options)
  end
  path = found and path or {}
  path[#path + 1] = { x = x, y = y, agent = agent }
  self.trip = { path = path, next = 1, left = LONGEST_TRIP, stalls = 0 }
end

---@return integer
local function sign(offset, tolerance)
  return offset > tolerance and 1 or offset < -tolerance and -1 or 0
end

---@param way number metres before the direction has to change
---@param pace number metres in a tick
---@return integer ticks
local function stride_for(way, pace)
  return math.max(SHORT_STRIDE, math.floor(math.min(way / pace, LONG_STRIDE)))
end

---The next direction of the trip under way, if there is one.
---@param player wits.Agent?
---@return integer? dx, integer? dy, integer? ticks
function Walker:follow(player)
  local trip = self.trip
  self.trip, self.arrived = nil, false
  if not (trip and player) then return end
  local x, y = player:position()
  local step = self.internals.core.steps()
  local moved = trip.x and math.abs(x - trip.x) + math.abs(y - trip.y)
  local is_still = moved and moved < self.cell / 100
  local pace = moved and not is_still and moved / (step - trip.step)
  trip.x, trip.y, trip.step = x, y, step
  trip.left, trip.stalls = trip.left - 1, is_still and trip.stalls + 1 or 0
  while trip.path[trip.next] and trip.left > 0 and trip.stalls < PATIENCE do
    local goal = trip.path[trip.next]
    if goal.agent and goal.agent:exists() then
      goal.x, goal.y = goal.agent:position()
    end
    local dx, dy = sign(goal.x - x, self.cell / 10), sign(goal.y - y, self.cell / 10)
    if dx ~= 0 or dy ~= 0 then
      local across, along = dx * (goal.x - x), dy * (goal.y - y)
      local way = math.min(dx == 0 and along or across, dy == 0 and across or along)
      self.trip = trip
      return dx, dy, pace and stride_for(way, pace) or SHORT_STRIDE
    end
    trip.next = trip.next + 1
  end
  self.arrived = true
end

return Walker
