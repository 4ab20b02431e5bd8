-- A guard walks its route, and chases a player who comes too close.
-- Run `wits run scripts/patrol`, change something here and save: the guard changes at once.
local wits = require "wits"

local guard = wits.machine("guard")

-- The first state is where a guard starts.
guard:state("patrol", {
  on = { spotted = "chase" },

  -- An order stands until the next one. This one resumes the route where it broke off.
  enter = function(self)
    self:set { color = "green" }
    self:follow(self.route, { loop = true })
  end,

  -- Runs every tick. What is fired with an event goes to the next state's `enter`.
  stay = function(self)
    local player = self:nearest("player", self.world.params.range)
    if player then self:fire("spotted", player) end
  end,

  exit = function(self) self:stop() end,
})

guard:state("chase", {
  on = { lost = "patrol" },

  -- An agent is a plain table, so it can remember whatever it likes.
  enter = function(self, player)
    self.quarry = player
    self:set { color = "red" }
    self:seek(player)
  end,

  stay = function(self)
    local quarry = self.quarry
    if not quarry:exists() or self:distance(quarry) > self.world.params.give_up then
      self:fire("lost")
    end
  end,

  exit = function(self)
    self.quarry = nil
    self:stop()
  end,
})

return guard
