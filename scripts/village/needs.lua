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

---When a newcomer last met each need: at random, so that villagers do not move in step.
---@param world wits.World
---@return table<string, number>
function needs.staggered(world)
  local met = {}
  for _, need in ipairs(needs.ALL) do
    met[need.name] = world:time() - math.random() * 0.85 * need.seconds
  end
  return met
end

---@param self wits.Agent
---@param name string
---@return number
function needs.level(self, name) return (self.world:time() - self.met[name]) / SECONDS[name] end

---@param self wits.Agent
---@param name string
function needs.meet(self, name) self.met[name] = self.world:time() end

return needs
