-- A sentry who goes to look at noises. `wits run` plays this scene, and so does runtime/host.c.
local wits = require "wits"

-- The engine offers `say`. In the window, `print` stands in for it.
local say = _G.say or print

local sentry = wits.machine("sentry")

sentry:state("watch", {
  on = { noise = "investigate" },
  enter = function(self) self:go_to(0, 0) end,
})

sentry:state("investigate", {
  when = { { wits.sense.arrived(), to = "watch" } },
  enter = function(self, place)
    say(self, "Who goes there?")
    self:go_to(place, { within = 1 })
  end,
})

return {
  params = { speed = 2 },
  setup = function(world)
    world:spawn { name = "sentry", brain = sentry, speed = world.params.speed }
  end,
  update = function(world)
    local x, y, down = world:pointer()
    if down then world:broadcast("noise", { x = x, y = y }) end
    if world:key_pressed("space") then say(world:find("sentry"), "All is well.") end
  end,
}
