-- A guard walks his round, goes to look at what he hears, and chases the thief on sight.
local wits = require "wits"

local sense = wits.sense

-- The engine offers this. In `wits run`, which has no engine, the thief stays put.
local throw_out = _G.throw_out or function() end

local sees_thief = sense.aware(1, function(memory) return memory.visible end)
local halted = sense.any(sense.arrived(), sense.blocked())

local guard = wits.machine("guard", {
  think = 0.5,
  perception = { tag = "thief", range = 8, fov = 2, notice = 0.6, forget = 10 },
})

guard:state("watchful", {
  when = { { sees_thief, to = "chase" } },
})

guard:state("patrol", {
  parent = "watchful",
  when = { { sense.aware(0.4), to = "investigate" } },
  enter = function(self)
    wits.forget(self)
    self:set { speed = self.world.params.walk, color = "gold" }
    self:follow(self.route, { loop = true })
  end,
})

guard:state("investigate", {
  parent = "watchful",
  when = { { halted, to = "search" } },
  enter = function(self, memory)
    self:set { speed = self.world.params.run, color = "orange" }
    self:go_to(memory, { within = 1 })
  end,
})

guard:state("search", {
  parent = "watchful",
  on = { gave_up = "patrol" },
  enter = function(self)
    self:stop()
    self.glances = math.min(3 + self.world:find("thief").gems, 6) -- each loss makes him keener
  end,
  reason = function(self)
    self:face(self:get("heading") + 1.5)
    self.glances = self.glances - 1
    if self.glances <= 0 then return "gave_up" end
  end,
  exit = function(self) self:face() end,
})

guard:state("chase", {
  when = {
    { sense.near("thief", 1), to = "patrol", action = function(_, thief) throw_out(thief) end },
    { sense.aware(0.9), action = function(self, memory) self:go_to(memory) end },
    { sense.aware(0), to = "investigate" },
  },
  enter = function(self) self:set { speed = self.world.params.run, color = "red" } end,
})

return guard
