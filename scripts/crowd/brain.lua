-- An AI leader. At each think, `reason` may name an event, and hand what it found to the next
-- state's `enter`. Then `act` gives an order, which wits carries out until the next one.
local moves = require "moves"
local sight = require "sight"
local wits = require "wits"

local brain = wits.machine("leader", { think = 0.2 })

---What comes before patrolling or collecting, the most urgent first.
local function urgent_event(self)
  if self.dead then return "BeEaten" end
  local threat = sight.threat(self)
  if threat then return "InRunAwayArea", threat end
  local prey = sight.prey(self)
  if prey then return "InAttackArea", prey end
end

brain:state("Stay", {
  on = { Start = "Patrol" },
  enter = function(self) self:stop() end,
  reason = function(self)
    if self.world.data.phase == "running" then return "Start" end
  end,
})

brain:state("Patrol", {
  on = {
    BeEaten = "Death",
    InRunAwayArea = "RunAway",
    InAttackArea = "Attack",
    CanEatObj = "EatObj",
    Init = "Stay",
  },
  enter = moves.begin_leg,
  reason = function(self)
    local event, rival = urgent_event(self)
    if event then return event, rival end
    local food = sight.food(self)
    if food then return "CanEatObj", food end
  end,
  act = function(self)
    local arrived = self:distance(self.waypoint) <= self.world.params.arrival
    if moves.time_spent(self) or arrived then moves.begin_leg(self) end
    self:seek(self.waypoint)
  end,
})

-- Collects neutrals.
brain:state("EatObj", {
  on = {
    BeEaten = "Death",
    InRunAwayArea = "RunAway",
    InAttackArea = "Attack",
    NotEatObj = "Patrol",
    Init = "Stay",
  },
  enter = function(self, food) self.food = food end,
  reason = function(self)
    local event, rival = urgent_event(self)
    if event then return event, rival end
    if not self.food then return "NotEatObj" end
  end,
  act = function(self)
    if not sight.is_free(self.food) then self.food = sight.food(self) end
    -- A copied point: the agent itself would still be tracked once it had joined a crowd.
    if self.food then self:seek(self.food:position()) end
  end,
})

-- Heeds no threat, by design.
brain:state("Attack", {
  on = { BeEaten = "Death", AttackGoalDeath = "Patrol", AttackTimeOut = "Patrol", Init = "Stay" },
  enter = function(self, prey)
    self.target, self.cooling = prey, false
    moves.start_timer(self, self.world.params.chase_time)
  end,
  reason = function(self)
    if self.dead then return "BeEaten" end
    if self.target.dead then return "AttackGoalDeath" end
    local cooled = self.cooling and moves.time_spent(self)
    if cooled or not sight.is_prey(self.target, self) then return "AttackTimeOut" end
  end,
  act = function(self)
    if moves.time_spent(self) and not self.cooling then
      self.cooling = math.random() < 0.5
      moves.start_timer(self, self.world.params[self.cooling and "cool_off" or "chase_time"])
    end
    if self.cooling then return moves.cool_off(self) end
    self:seek(self.target)
  end,
})

brain:state("RunAway", {
  on = {
    BeEaten = "Death",
    AwayGoalDeath = "Patrol",
    AwayCanEat = "Attack",
    AwayEscape = "Patrol",
    Init = "Stay",
  },
  enter = moves.begin_flight,
  reason = function(self)
    if self.dead then return "BeEaten" end
    if self.pursuer.dead then return "AwayGoalDeath" end
    if sight.prey(self) == self.pursuer then return "AwayCanEat", self.pursuer end
    if self:distance(self.pursuer) >= self.world.params.safe_distance then return "AwayEscape" end
  end,
  act = function(self)
    local threat = sight.threat(self)
    if threat and threat ~= self.pursuer then moves.begin_flight(self, threat) end
    if moves.time_spent(self) then moves.swerve(self) end
  end,
})

brain:state("Death", {
  on = { Revival = "Patrol", Init = "Stay" },
  reason = function(self)
    if not self.dead then return "Revival" end
  end,
})

return brain
