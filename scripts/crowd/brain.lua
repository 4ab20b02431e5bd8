-- An AI leader. At each think, `reason` may name an event, and hand what it found to the next
-- state's `enter`. Then `act` gives an order, which wits carries out until the next one.
local arena = require "arena"
local sight = require "sight"
local wits = require "wits"

local brain = wits.machine("leader", { think = 0.2 })

---Counts down the state's timer, and says whether it has run out, to the nearest think.
local function time_spent(self, dt)
  self.timer = self.timer - dt
  return self.timer < dt / 2
end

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

local function begin_leg(self)
  local params = self.world.params
  self.waypoint = arena.central_point(self.world)
  self.timer = params.shortest_leg + math.random() * (params.longest_leg - params.shortest_leg)
end

brain:state("Patrol", {
  on = {
    BeEaten = "Death",
    InRunAwayArea = "RunAway",
    InAttackArea = "Attack",
    CanEatObj = "EatObj",
    Init = "Stay",
  },
  enter = begin_leg,
  reason = function(self)
    local event, rival = urgent_event(self)
    if event then return event, rival end
    local food = sight.food(self)
    if food then return "CanEatObj", food end
  end,
  act = function(self, dt)
    local arrived = self:distance(self.waypoint) <= self.world.params.arrival
    if time_spent(self, dt) or arrived then begin_leg(self) end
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

---Makes for food, or else for the far side of the arena from the target, or else just away.
local function cool_off(self)
  local food, x, y = sight.food(self), self.target:position()
  if food then return self:seek(food:position()) end
  local has_far_side = self.target:distance(-x, -y) >= self.world.params.safe_distance
  if has_far_side then return self:seek(-x, -y) end
  self:flee(x, y)
end

-- Heeds no threat, by design.
brain:state("Attack", {
  on = { BeEaten = "Death", AttackGoalDeath = "Patrol", AttackTimeOut = "Patrol", Init = "Stay" },
  enter = function(self, prey)
    self.target, self.cooling, self.timer = prey, false, self.world.params.chase_time
  end,
  reason = function(self, dt)
    if self.dead then return "BeEaten" end
    if self.target.dead then return "AttackGoalDeath" end
    local cooled = self.cooling and self.timer < dt / 2
    if cooled or not sight.is_prey(self.target, self) then return "AttackTimeOut" end
  end,
  act = function(self, dt)
    if time_spent(self, dt) and not self.cooling then
      self.cooling = math.random() < 0.5
      self.timer = self.cooling and self.world.params.cool_off or self.world.params.chase_time
    end
    if self.cooling then return cool_off(self) end
    self:seek(self.target)
  end,
})

local function begin_flight(self, pursuer)
  self.pursuer, self.timer = pursuer, self.world.params.flee_time
  self:flee(pursuer)
end

brain:state("RunAway", {
  on = {
    BeEaten = "Death",
    AwayGoalDeath = "Patrol",
    AwayCanEat = "Attack",
    AwayEscape = "Patrol",
    Init = "Stay",
  },
  enter = begin_flight,
  reason = function(self)
    if self.dead then return "BeEaten" end
    if self.pursuer.dead then return "AwayGoalDeath" end
    if sight.prey(self) == self.pursuer then return "AwayCanEat", self.pursuer end
    if self:distance(self.pursuer) >= self.world.params.safe_distance then return "AwayEscape" end
  end,
  act = function(self, dt)
    local threat = sight.threat(self)
    if threat and threat ~= self.pursuer then begin_flight(self, threat) end
    if time_spent(self, dt) then
      self.timer = self.world.params.flee_time
      self:flee(arena.point_on_horizon())
    end
  end,
})

brain:state("Death", {
  on = { Revival = "Patrol", Init = "Stay" },
  reason = function(self)
    if not self.dead then return "Revival" end
  end,
})

return brain
