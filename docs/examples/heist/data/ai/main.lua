-- Who is in the museum. The engine gives a physical body to everyone with the tag "actor".
local guard = require "guard"
local wits = require "wits"

local ROUTES = {
  Ada = { { 6, 5 }, { 5, 11 }, { 13, 11 } },
  Bram = { { 34, 5 }, { 35, 11 }, { 27, 11 } },
  Cole = { { 14, 4 }, { 26, 4 }, { 27, 12.5 }, { 13, 12.5 } },
  Dara = { { 6, 16 }, { 7, 20.5 }, { 14, 16 } },
  Emil = { { 34, 16 }, { 33, 20.5 }, { 26, 16 } },
}
local PEDESTALS =
  { { 20, 9.5 }, { 7, 3 }, { 33, 3 }, { 20, 3 }, { 4, 10 }, { 36, 10 }, { 20, 15.5 } }

-- The museum has any number of gems, and shows one at a time.
local gem = wits.machine("gem")

gem:state("on_show", {
  on = { taken = "on_show" },
  enter = function(self)
    local pedestal = PEDESTALS[self.world:random(#PEDESTALS)]
    self:set { x = pedestal[1], y = pedestal[2] }
  end,
})

local function spawn_actor(world, options)
  options.radius, options.avoid = 0.35, "steer"
  table.insert(options.tags, "actor")
  world:spawn(options)
end

return {
  params = { walk = 1.8, run = 3.4, sneak = 4 },
  setup = function(world)
    for name, route in pairs(ROUTES) do
      spawn_actor(world, {
        name = name,
        tags = { "guard" },
        brain = guard,
        x = route[1][1],
        y = route[1][2],
        data = { route = route },
      })
    end
    spawn_actor(world, {
      name = "thief",
      tags = { "thief" },
      x = 20,
      y = 23.5,
      speed = world.params.sneak,
      color = "white",
      data = { gems = 0, arrests = 0 }, -- the engine keeps count
    })
    world:spawn { name = "gem", tags = { "gem" }, brain = gem, radius = 0.25, solid = false }
  end,
}
