-- What a leader perceives. Each answer is looked up when it is asked for, so none goes stale.
local sight = {}

-- The params that hold each tier's ranges. With no range for something, a tier is blind to it.
sight.tiers = {
  Bottom = {},
  Lower = { threat = "threat_range" },
  MiddleNoKill = { threat = "threat_range", food = "middle_food_range" },
  Middle = { threat = "threat_range", food = "middle_food_range", prey = "middle_prey_range" },
  Senior = { threat = "threat_range", food = "senior_food_range", prey = "senior_prey_range" },
}

---@type wits.Filter
function sight.is_prey(other, self) return self.size - other.size >= self.world.params.margin end

---@type wits.Filter
function sight.is_threat(other, self) return sight.is_prey(self, other) end

---@param person wits.Agent
---@return boolean
function sight.is_free(person) return person:exists() and person:has_tag("neutral") end

---@param kind "threat"|"prey"|"food"
---@param tag string
---@param filter wits.Filter?
---@return fun(self: wits.Agent): wits.Agent?
local function nearest(kind, tag, filter)
  return function(self)
    local range = sight.tiers[self.tier][kind]
    return range and (self:nearest(tag, self.world.params[range], filter))
  end
end

-- Only the living have the tag "leader", and only the free have "neutral".
sight.threat = nearest("threat", "leader", sight.is_threat)
sight.prey = nearest("prey", "leader", sight.is_prey)
sight.food = nearest("food", "neutral")

return sight
