-- Every order, sense and kind of avoidance at once, in scripts that make no garbage of their own.
local wits = require "wits"
local sense = wits.sense

local LOOP = { loop = true }
local AVOIDANCE = { false, "push", "steer" }
local ORDERS = {
  function(self) self:follow(self.route, LOOP) end,
  function(self) self:flock("crowd", 6) end,
  function(self) self:wander() end,
  function(self) self:go_to(self.route[1]) end,
  function(self) self:move(0.6, -0.8) end,
}
local REACTIONS = { "seek", "pursue", "flee", "evade" }

local fickle = wits.machine("fickle", { think = 0.1 })
fickle:state("busy", {
  enter = function(self) ORDERS[self.id % #ORDERS + 1](self) end,
  when = {
    { sense.held(sense.sees("leader", 8, 2), 0.05), to = "stirred" },
    { sense.touching("leader"), to = "stirred" },
    { sense.any(sense.blocked(), sense.arrived(), sense.after(0.1, 0.2)), to = "curious" },
  },
})
fickle:state("curious", {
  on = { found = "stirred" },
  reason = function(self) return "found", self:nearest("leader") end,
})
fickle:state("stirred", {
  enter = function(self, leader)
    self[REACTIONS[self.id % #REACTIONS + 1]](self, leader)
    self.company = self:count_within("crowd", 4)
  end,
  when = { { sense.after(0.1), to = "busy" } },
})

return {
  params = { agents = 2000 },
  setup = function(world)
    local side = math.sqrt(8 * world.params.agents)
    local function anywhere() return { x = side * world:random(), y = side * world:random() } end
    for i = 1, world.params.agents do
      local home = anywhere()
      world:spawn {
        brain = fickle,
        tags = { i % 50 < 2 and "leader" or "crowd" },
        x = home.x,
        y = home.y,
        speed = 3,
        avoid = AVOIDANCE[i % #AVOIDANCE + 1],
        turn_rate = i % 7 == 0 and 4 or nil,
        data = { route = { anywhere(), home }, company = 0 },
      }
    end
  end,
}
