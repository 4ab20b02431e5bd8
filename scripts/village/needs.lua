-- A need grows from 0 when it was last met to 1 when it is urgent. It is worked out from the time,
-- so nothing has to run for it to grow.
local needs = {}

needs.ALL = {
  { name = "hunger", seconds = 70, color = "orange" },
  { name = "thirst", seconds = 55, color = "cyan" },
  { name = "fatigue", seconds = 110, color = "violet" },
  { name = "boredom", seconds = 85, color = "pink" },
}

local SECONDS = {}
for _, need in ipairs(needs.ALL) do
  SECONDS[need.name] = need.seconds
end

---Starts each need somewhere on its way, so that villagers do not move in step.
---@param self wits.Agent
function needs.begin(self)
  self.met = {}
  for _, need in ipairs(needs.ALL) do
    self.met[need.name] = self.world:time() - math.random() * 0.85 * need.seconds
  end
end

---@param self wits.Agent
---@param name string
---@return number
function needs.level(self, name) return (self.world:time() - self.met[name]) / SECONDS[name] end

---@param self wits.Agent
---@param name string
function needs.meet(self, name) self.met[name] = self.world:time() end

return needs
