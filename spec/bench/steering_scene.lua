-- A crowd at one to 8 square metres that crosses a square to and fro, and steers round each other.
local wits = require "wits"

local walker = wits.machine("walker")
walker:state("walking", { enter = function(self) self:follow(self.route, { loop = true }) end })

return {
  params = { agents = 10000 },
  setup = function(world)
    local side = math.sqrt(8 * world.params.agents)
    local function anywhere() return { x = side * world:random(), y = side * world:random() } end
    for _ = 1, world.params.agents do
      local home = anywhere()
      local data = { route = { anywhere(), home } }
      world:spawn {
        brain = walker,
        x = home.x,
        y = home.y,
        speed = 1.4,
        avoid = "steer",
        data = data,
      }
    end
  end,
}
