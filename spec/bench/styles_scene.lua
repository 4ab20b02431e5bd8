-- Ways to write a sentry who waits for a player. The players walk about, mostly far away.
local wits = require "wits"
local sense = wits.sense

local function player_near(self) return self:nearest("player", 5) end
local function is_anyone() return true end

local function report(self)
  if player_near(self) then return "alarm" end
end

local function keep_awaiting(self)
  self:await(sense.near("player", 5))
  return "alarm"
end

local function keep_asking(self)
  repeat
    self:wait(0.25)
  until player_near(self)
  return "alarm"
end

local function on(trigger) return { when = { { trigger, to = "alarmed" } } } end

local STYLES = {
  near = on(sense.near("player", 5)),
  sees = on(sense.sees("player", 5, 2, is_anyone)),
  script = on(player_near),
  await = { run = keep_awaiting },
  wait = { run = keep_asking },
  reason = { reason = report },
  think = { reason = report },
  within = { reason = function(self) return self:within("player", 5)[1] and "alarm" end },
}

return {
  params = { agents = 10000, style = "near" },
  setup = function(world)
    local count, style = world.params.agents, world.params.style
    local think = style == "think" and 0.25 or nil
    local sentry = wits.machine("sentry", { think = think, on = { alarm = "alarmed" } })
    sentry:state("watching", STYLES[style])
    sentry:state("alarmed")
    local function anywhere() return 4 * math.sqrt(count) * world:random() end
    for _ = 1, count // 100 do
      world:spawn({ tags = { "player" }, x = anywhere(), y = anywhere(), speed = 4 }):wander()
    end
    for _ = 1, count do
      world:spawn { brain = sentry, x = anywhere(), y = anywhere() }
    end
  end,
}
