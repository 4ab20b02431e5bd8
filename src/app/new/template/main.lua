-- A yard with coins to steal, and a guard who walks round them. Its brain is in guard.lua.
local guard = require "guard"

local ROUTE = { { 8, 4 }, { 20, 4 }, { 20, 12 }, { 8, 12 } }

---@type wits.Scene
return {
  params = { coins = 5 },
  world = { bounds = { 0, 0, 24, 16 } },

  -- Runs once. After a change here, Ctrl+R in the window starts the scene again.
  setup = function(world)
    -- An agent is a plain table, and `data` gives it fields: here, `player.home`.
    world:spawn {
      name = "player",
      tags = { "player" },
      x = 16,
      y = 1,
      speed = 4.5,
      color = "blue",
      data = { home = { x = 2, y = 8 } },
    }
    world:spawn {
      name = "guard",
      brain = guard,
      x = 8,
      y = 4,
      data = { route = ROUTE, catches = 0 },
    }
    for _ = 1, world.params.coins do
      local x, y = world:random(10, 18), world:random(6, 10)
      world:spawn { tags = { "coin" }, x = x, y = y, radius = 0.25, color = "yellow" }
    end
  end,

  -- Runs every tick, before the brains.
  update = function(world)
    for _, player in ipairs(world:agents("player")) do
      player:move(world:arrows())
      local coin = player:nearest("coin", 0.75)
      if coin then coin:despawn() end
    end
  end,

  draw = function(world, g)
    local left = #world:agents("coin")
    g:hud(left > 0 and "Arrow keys move. Coins to steal: " .. left or "You got them all!")
  end,

  -- The results of `wits run --json` and `wits sweep`.
  report = function(world)
    return { coins = #world:agents("coin"), catches = world:find("guard").catches }
  end,
}
