-- The guard's brain. While the window is open, change something here and save.
local wits = require "wits"
local sense = wits.sense

local guard = wits.machine("guard")

-- The first state is where a guard starts.
guard:state("patrol", {
  enter = function(self)
    self:set { color = "green", speed = 2 }
    self:follow(self.route, { loop = true })
  end,

  -- The first rule that holds is taken. What its sense found goes to the next state's `enter`.
  when = {
    { sense.near("player", 4), to = "chase" },
  },
})

guard:state("chase", {
  enter = function(self, player)
    self:set { color = "red", speed = 3.5 }
    self:seek(player)
  end,

  when = {
    { sense.touching("player"), to = "gloat" },
    { sense.no(sense.near("player", 7)), to = "patrol" },
  },
})

guard:state("gloat", {
  enter = function(self, player)
    self:set { color = "yellow" }
    self:stop()
    player:set { x = player.home.x, y = player.home.y }
    self.catches = self.catches + 1
  end,

  when = {
    { sense.after(1), to = "patrol" },
  },
})

return guard
