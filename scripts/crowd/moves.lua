-- Where the brain's states go, and for how long. A leader has one timer, which its state owns.
local arena = require "arena"
local sight = require "sight"

local HAIR = 1e-6 -- by which a count of ticks may fall short of a round time

local moves = {}

---@param self wits.Agent
---@param seconds number
function moves.start_timer(self, seconds) self.deadline = self:time_in_state() + seconds end

---@param self wits.Agent
---@return boolean
function moves.time_spent(self) return self:time_in_state() > self.deadline - HAIR end

---Draws a central point, and a time in which to get there.
---@param self wits.Agent
function moves.begin_leg(self)
  local least, most = self.world.params.shortest_leg, self.world.params.longest_leg
  self.waypoint = arena.central_point(self.world)
  moves.start_timer(self, least + math.random() * (most - least))
end

---Makes for food, or else for the far side of the arena from the target, or else just away.
---@param self wits.Agent
function moves.cool_off(self)
  local food, x, y = sight.food(self), self.target:position()
  if food then return self:seek(food:position()) end
  local has_far_side = self.target:distance(-x, -y) >= self.world.params.safe_distance
  if has_far_side then return self:seek(-x, -y) end
  self:flee(x, y)
end

---Runs straight away from the pursuer.
---@param self wits.Agent
---@param pursuer wits.Agent
function moves.begin_flight(self, pursuer)
  self.pursuer = pursuer
  moves.start_timer(self, self.world.params.flee_time)
  self:flee(pursuer)
end

---Runs on along a random heading.
---@param self wits.Agent
function moves.swerve(self)
  moves.start_timer(self, self.world.params.flee_time)
  self:flee(arena.point_on_horizon())
end

return moves
