-- A guard, and a player to tease it with. The guard's brain is in guard.lua.
local guard = require "guard"

local ROUTE = { { 0, 0 }, { 10, 0 }, { 10, 10 }, { 0, 10 } }

---@type wits.Scene
return {
  -- Try `--set give_up=8`: with equal distances, the guard dithers on the edge of its range.
  params = { speed = 3, range = 5, give_up = 5 },

  world = { bounds = { -6, -6, 26, 16 } },

  -- Runs once. After a change to the route or the speed, Ctrl+R starts the scene again.
  setup = function(world)
    world:spawn { name = "player", tags = { "player" }, x = 14, y = 7, speed = 4, color = "blue" }
    world:spawn {
      name = "guard",
      brain = guard,
      speed = world.params.speed,
      data = { route = ROUTE },
    }
  end,

  update = function(world) world:find("player"):move(world:arrows()) end,

  draw = function(world, g)
    local watchman = assert(world:find("guard"))
    local x, y = watchman:position()
    local range = watchman:in_state("chase") and world.params.give_up or world.params.range
    g:circle(x, y, range, { color = watchman:get("color") })
    g:hud("Arrow keys move the player. Stay out of the ring.")
  end,

  -- Checked after every tick.
  always = {
    ["the guard gives up on a distant player"] = function(world)
      local watchman, player = world:find("guard"), world:find("player")
      if not (player and watchman and watchman:in_state("chase")) then return true end
      return watchman:distance(player) < math.max(world.params.range, world.params.give_up) + 1
    end,
  },

  -- `wits explore scripts/patrol` plays until it has seen this happen.
  sometimes = {
    ["the guard can be lured off its route"] = function(world)
      return world:find("guard"):get("x") > 20
    end,
  },
}
