-- Two guards and a thief. `wits run` plays this scene, and so does the LÖVE game round it.
local wits = require "wits"
local sense = wits.sense

-- The game offers `say`. In the window, `print` stands in for it.
local say = _G.say or print

local sees_thief = sense.sees("thief", 6, math.pi)

local guard = wits.machine("guard")

guard:state("patrol", {
  when = { { sees_thief, to = "chase" } },
  enter = function(self) self:follow(self.route, { loop = true }) end,
})

guard:state("chase", {
  when = {
    { sense.touching("thief"), to = "gloat" },
    { sense.held(sense.no(sees_thief), 2), to = "patrol" },
  },
  enter = function(self, thief)
    say(self, "Stop, thief!")
    self:go_to(thief)
  end,
})

guard:state("gloat", {
  when = { { sense.after(2), to = "patrol" } },
  enter = function(self, thief)
    say(self, "Got you.")
    self:stop()
    self.world.data.catches = self.world.data.catches + 1
    thief:set { x = 1.5, y = 10.5, vx = 0, vy = 0 }
  end,
})

local function post_guard(world, route)
  local x, y = route[1][1], route[1][2]
  world:spawn { brain = guard, x = x, y = y, speed = 3, radius = 0.4, data = { route = route } }
end

return {
  world = { map = "yard.json" },
  setup = function(world)
    world.data.catches = 0
    world:spawn { name = "thief", tags = { "thief" }, x = 1.5, y = 10.5, radius = 0.3, speed = 4 }
    post_guard(world, { { 8, 2 }, { 8, 10 }, { 2.5, 10 }, { 2.5, 2 } })
    post_guard(world, { { 12, 10 }, { 12, 2 }, { 17.5, 2 }, { 17.5, 10 } })
  end,
  update = function(world) world:find("thief"):move(world:arrows()) end,
}
