-- A village and its raider: utility, claims, a plan, a statechart and a tree in one scene.
--   villager.lua  chooses among needs by utility, claims a spot for each job, and plans its meals
--   raider.lua    moves and fights in parallel        warden.lua    patrols, chases and stuns
local needs = require "needs"
local picture = require "picture"
local places = require "places"
local properties = require "properties"
local raider = require "raider"
local villager = require "villager"
local warden = require "warden"

local NAMES = { "Ada", "Bo", "Cai", "Dev", "Eli", "Fen", "Gus", "Hui" }
local SPOTS = { field = 1, granary = 0.5, well = 0.25, inn = 0.5 } -- for each villager

---@param world wits.World
---@param number integer
local function add_villager(world, number)
  local home = places.huts[(number - 1) % #places.huts + 1]
  world:spawn {
    name = NAMES[number],
    brain = villager,
    tags = { "villager" },
    x = home.x + math.random() - 0.5,
    y = home.y + math.random() - 0.5,
    radius = 0.4,
    avoid = "steer",
    data = { grain = 0, met = needs.staggered(world) },
  }
end

---@type wits.Scene
return {
  params = {
    villagers = 8,
    inertia = 0.4, -- how much a villager prefers what it is doing; try 0
    stun = 2, -- seconds
    nerve = 3, -- the raider gives up at this many stuns
  },

  world = { bounds = { 0, 0, 44, 25 } },

  setup = function(world)
    world.data.first_stock = 10
    world.data.grain, world.data.harvested, world.data.eaten = world.data.first_stock, 0, 0
    world.data.stolen, world.data.blows, world.data.stuns = 0, 0, 0
    for number = 1, world.params.villagers do
      add_villager(world, number)
    end
    for name, share in pairs(SPOTS) do
      places.add_spots(world, places[name], name, share)
    end
    for _, hut in ipairs(places.huts) do
      places.add_spots(world, hut, "bed", 1 / 8)
    end
    world:spawn { name = "warden", brain = warden, x = 12, y = 12, speed = 2.4, color = "blue" }
    local camp = places.camp
    world:spawn { name = "raider", brain = raider, x = camp.x, y = camp.y, speed = 2.8 }
  end,

  update = function(world)
    if world:key_pressed("space") then world:broadcast("stun", nil, "raider") end
  end,

  draw = picture,

  report = function(world) return world.data end,

  always = properties.always,
  sometimes = properties.sometimes,
}
