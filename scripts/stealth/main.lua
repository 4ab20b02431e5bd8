-- Steal the jewel from a guarded museum, and get back to where you started.
-- Open assets/museum.tmx in Tiled while this runs: move a wall or a route, and save.
local guard = require "guard"
local level = require "level"
local thief = require "thief"

local FIRST_STATE = { route = "patrol", post = "post" } -- by the class of an object in the map

---@param world wits.World
---@param beat wits.MapObject a route or a post
local function spawn_guard(world, beat)
  local squad = beat.properties.squad or "reserve"
  world:spawn {
    name = beat.name ~= "" and beat.name or nil,
    tags = { "guard", squad },
    brain = guard,
    state = FIRST_STATE[beat.class],
    x = beat.points[1].x,
    y = beat.points[1].y,
    radius = 0.4,
    turn_rate = 5,
    avoid = "push",
    data = { squad = squad, first_beat = beat },
  }
end

---@param world wits.World
local function start_round(world)
  for _, agent in ipairs(world:agents()) do
    agent:despawn()
  end
  world.data.ripples = {}
  local den = level.place(world, "den")
  world:spawn {
    name = "player",
    tags = { "thief" },
    brain = thief,
    state = world.data.played and "played" or "demo",
    x = den.x,
    y = den.y,
    radius = 0.35,
    color = "cyan",
    data = { flashes = world.params.flashes, has_jewel = false },
  }
  for _, object in ipairs(world.map.objects) do
    if FIRST_STATE[object.class] then spawn_guard(world, object) end
  end
end

---@type wits.Scene
return {
  params = {
    sight = 6.5, -- metres
    cone = 70, -- degrees
    hearing = 6, -- metres, for a pebble or running feet
    search_seconds = 8,
    guard_walk = 1.6,
    guard_run = 3.8,
    thief_walk = 2.4,
    thief_run = 4.4,
    flashes = 3,
  },

  world = { map = "../../assets/museum.tmx" },

  setup = function(world)
    world.data.score = { escaped = 0, caught = 0 }
    start_round(world)
  end,

  update = function(world)
    local player = world:find("player") --[[@as wits.Agent]]
    level.set_shutter(world, player.has_jewel) -- every tick, since saving the map undoes set_wall
    local over = not player:in_state("at_large") and player:time_in_state() > 3
    if over or world:key_pressed("r") then start_round(world) end
  end,

  draw = require "view",

  report = function(world) return world.data.score end,
}
