-- What villagers do, written from top to bottom. Each routine is a coroutine: it costs nothing
-- while it waits, and is dropped at any wait if something else comes to matter more.
local needs = require "needs"
local places = require "places"
local sense = require("wits").sense

local routines = {}

local THERE = sense.any(sense.arrived(), sense.blocked())

---@async
---@param self wits.Agent
---@param place village.Place
---@param why string shown in the window
local function walk_to(self, place, why)
  self.doing = why
  local x, y = places.spot_in(place)
  self:seek(x, y, { within = 0.3 })
  self:await(THERE)
  self:stop()
end

---@async
---@param self wits.Agent
---@param seconds number
---@param what string
local function spend(self, seconds, what)
  self.doing = what
  self:wait(seconds)
end

---A `<close>` variable is how a routine cleans up, whether it finishes or is dropped.
---@param self wits.Agent
local function carry_sheaf(self)
  self.carries = true
  return setmetatable({}, { __close = function() self.carries = false end })
end

---@async
---@param self wits.Agent
function routines.farm(self)
  for _ = 1, 2 do
    walk_to(self, places.field, "to the field")
    spend(self, 1.5, "reaping")
  end
  local _ <close> = carry_sheaf(self)
  walk_to(self, places.granary, "hauling")
  local village = self.world.data
  village.grain, village.harvested = village.grain + 2, village.harvested + 2
end

---@async
---@param self wits.Agent
function routines.eat(self)
  walk_to(self, places.granary, "hungry")
  spend(self, 2, "eating")
  local village = self.world.data
  if village.grain == 0 then return false end
  village.grain, village.eaten = village.grain - 1, village.eaten + 1
  needs.meet(self, "hunger")
end

---@async
---@param self wits.Agent
function routines.drink(self)
  walk_to(self, places.well, "thirsty")
  spend(self, 2, "drinking")
  needs.meet(self, "thirst")
end

---@async
---@param self wits.Agent
function routines.sleep(self)
  walk_to(self, self.home, "sleepy")
  spend(self, 6, "asleep")
  needs.meet(self, "fatigue")
end

---@async
---@param self wits.Agent
function routines.chat(self)
  walk_to(self, places.inn, "bored")
  self.doing = "alone"
  local friend = self:await(sense.near("villager", 4), 5)
  if friend then spend(self, 3, "chatting") end
  needs.meet(self, "boredom")
end

return routines
