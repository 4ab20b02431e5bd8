-- Steal the jewel from a guarded museum, and get back to where you started.
-- Open assets/museum.tmx in Tiled while this runs: move a wall or a route, and save.
local level = require "level"
local properties = require "properties"
local round = require "round"
local thief = require "thief"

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

  world = {
    map = "../../assets/museum.tmx",
    terrain = {
      door = { cost = false, opaque = true }, -- locked: only guards have the key
      water = { cost = false },
      mud = { cost = 2, speed = 0.5 },
    },
  },

  setup = function(world)
    world.data.score = { escaped = 0, caught = 0 }
    round.start(world:spawn { name = "player", brain = thief, radius = 0.35, color = "cyan" })
  end,

  update = function(world)
    local player = assert(world:find("player"))
    level.set_shutter(world, player.has_jewel)
    if world:key_pressed("r") then player:fire("restart") end
  end,

  draw = require "view",

  report = function(world) return world.data.score end,

  always = properties.always,
  sometimes = properties.sometimes,
}
