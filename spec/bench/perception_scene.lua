-- Sentries who stand still, among players who walk about and are mostly far away.
local wits = require "wits"
local sense = wits.sense

local function sentry(style)
  local perception = style == "perception" and { tag = "player", range = 5, fov = 2 } or nil
  local trigger = perception and sense.aware() or sense.sees("player", 5, 2)
  local machine = wits.machine("sentry", { perception = perception })
  return machine:state("watching", { when = { { trigger, to = "alarmed" } } }):state("alarmed")
end

return {
  params = { agents = 10000, style = "perception" },
  setup = function(world)
    local count, brain = world.params.agents, sentry(world.params.style)
    local function anywhere() return 4 * math.sqrt(count) * world:random() end
    for _ = 1, count // 1000 do
      world:spawn({ tags = { "player" }, x = anywhere(), y = anywhere(), speed = 4 }):wander()
    end
    for _ = 1, count do
      world:spawn { brain = brain, x = anywhere(), y = anywhere() }
    end
  end,
}
