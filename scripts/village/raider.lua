-- The raider's legs and arms are parallel regions, so it strikes without breaking stride. A stun
-- suspends both, and each goes on from where it was, even in the middle of a swing.
--
--   camp
--   raid      legs: approach -> loot -> escape      arms: ready -> swing -> recover -> ready
--   stunned
local places = require "places"
local wits = require "wits"

local sense = wits.sense

local REACH = 3

local raider = wits.machine("raider")

raider:state("camp", {
  on = { rested = "raid" },

  run = function(self)
    self:set { color = "maroon" }
    self:seek(places.camp)
    self:await(sense.arrived())
    self:wait(math.random(4, 10))
    return "rested"
  end,
})

raider:state("raid", {
  parallel = true,
  on = { stun = "stunned" },

  enter = function(self)
    self.nerve, self.sack = self.world.params.nerve, 0
    self:add_tag("raider")
    self:set { color = "red" }
  end,

  -- However the raid ends, what was not carried off goes back.
  exit = function(self)
    self.world.data.grain, self.sack = self.world.data.grain + self.sack, 0
    self:remove_tag("raider")
  end,
})

raider:state("legs", { parent = "raid" })

raider:state("approach", {
  parent = "legs",
  when = { { sense.arrived(), to = "loot" } },
  enter = function(self) self:seek(places.granary) end,
})

raider:state("loot", {
  parent = "legs",
  on = { laden = "escape" },

  run = function(self)
    local village = self.world.data
    while self.sack < 5 do
      self:wait(0.5)
      if village.grain == 0 then break end
      village.grain, self.sack = village.grain - 1, self.sack + 1
    end
    return "laden"
  end,
})

raider:state("escape", {
  parent = "legs",
  on = { home = "camp" },

  run = function(self)
    self:seek(places.camp)
    self:await(sense.arrived())
    self.world.data.stolen, self.sack = self.world.data.stolen + self.sack, 0
    return "home"
  end,
})

raider:state("arms", { parent = "raid" })

---@param other wits.Agent
local function is_standing(other) return not other:in_state("dazed") end

raider:state("ready", {
  parent = "arms",
  when = { { sense.near("villager", REACH, is_standing), to = "swing" } },
})

raider:state("swing", {
  parent = "arms",
  on = { swung = "recover" },

  run = function(self, victim)
    self.victim = victim
    self:wait(0.4)
    if victim:exists() and self:distance(victim) <= REACH then
      victim:fire("hit")
      self.world.data.blows = self.world.data.blows + 1
    end
    return "swung"
  end,

  exit = function(self) self.victim = nil end,
})

raider:state("recover", { parent = "arms", when = { { sense.after(1), to = "ready" } } })

local OVER = sense.after(function(self) return self.world.params.stun end)

-- wits.back resumes the raid. Any other way out ends it, and runs its `exit`.
raider:state("stunned", {
  interrupt = true,
  when = {
    { OVER, guard = function(self) return self.nerve > 0 end, to = wits.back },
    { OVER, to = "camp" },
  },

  enter = function(self)
    self.nerve, self.world.data.stuns = self.nerve - 1, self.world.data.stuns + 1
  end,
})

return raider
