-- The guards of guards_scene.lua, with one thing added that a real game has.
--   wits run variants_scene.lua --headless --ticks 300 --profile --set variant=tree
-- Variants that need a map get it from variants_bench.lua.
local wits = require "wits"
local sense, tree = wits.sense, wits.tree

local LOOP = { loop = true }
local NEAR, SEES = sense.near("player", 5), sense.sees("player", 5, math.pi * 2 / 3)
local INERTIA = { turn_rate = 2 * math.pi, acceleration = 10 }

local function patrol(self) self:follow(self.route, LOOP) end
local function chase(self, player) self:seek(player) end

local function lookout(name, spots)
  return wits
    .machine(name)
    :state("patrol", { enter = patrol, when = { { spots, to = "chase" } } })
    :state("chase", { enter = chase, when = { { sense.no(spots), to = "patrol" } } })
end

local function for_ever(give_order)
  return tree.action(function(self, finding)
    give_order(self, finding)
    self:wait(math.huge)
  end)
end

wits.machine("player"):state("patrol", { enter = patrol })
lookout("near", NEAR)
lookout("sees", SEES)
wits.machine("tree"):state("live", {
  tree = tree.priority { tree.during(NEAR, for_ever(chase)), for_ever(patrol) },
})
wits.machine("hunter"):state("hunt", {
  enter = function(self) self:go_to(self.world.data.players[1]) end,
})

local function side_of(world) return 4 * math.sqrt(world.params.guards) end

local function square(x, y, size)
  return { { x, y }, { x + size, y }, { x + size, y + size }, { x, y + size } }
end

local function shoot(world)
  local bullet = world:spawn { tags = { "bullet" }, x = 1, y = 1, speed = 100 }
  bullet:follow(square(1, 1, side_of(world)), LOOP)
  return bullet
end

local function replace_far_visitor(world)
  if world.data.visitor then world.data.visitor:despawn() end
  world.data.visitor = world:spawn { tags = { "player" }, x = -100, y = -100 }
end

local place = {}
local function drive_players(world, dt)
  for _, player in ipairs(world.data.players) do
    local x, y = player:position()
    local vx, vy = player:velocity()
    place.x, place.y = x + vx * dt, y + vy * dt
    player:set(place)
  end
end

local function swing_far_door(world)
  world:set_wall(0.5, side_of(world) + 100.5, world:ticks() % 2 == 1)
end

-- `player` and `guard` are body settings.
local VARIANTS = {
  plain = {},
  bullet_gone = { setup = function(world) shoot(world):despawn() end },
  bullet = { setup = shoot },
  empty_map = {},
  map = {},
  spawn = { update = replace_far_visitor },
  driven = { player = { driven = true }, update = drive_players },
  sees = { brain = "sees" },
  inertia = { guard = INERTIA },
  tree = { brain = "tree" },
  door = { update = swing_far_door },
  hunt = { brain = "hunter" },
  push = { guard = { avoid = "push" } },
  steer = { guard = { avoid = "steer" } },
  game = {
    brain = "sees",
    setup = shoot,
    guard = { turn_rate = INERTIA.turn_rate, acceleration = INERTIA.acceleration, avoid = "steer" },
  },
}

local function setup(world)
  local variant = assert(VARIANTS[world.params.variant], "no such variant")
  local lcg = 1
  local function coordinate()
    lcg = lcg * 16807 % 2147483647
    return lcg / 2147483647 * side_of(world)
  end
  local function spawn(brain, tag, size, speed, body)
    local options = { brain = brain, tags = { tag }, speed = speed }
    options.x = coordinate()
    options.y = coordinate()
    options.data = { route = square(options.x, options.y, size) }
    for setting, value in pairs(body or {}) do
      options[setting] = value
    end
    return world:spawn(options)
  end

  world.data.players = {}
  for i = 1, world.params.guards // 100 do
    world.data.players[i] = spawn("player", "player", 100, 4, variant.player)
  end
  for _ = 1, world.params.guards do
    spawn(variant.brain or "near", "guard", 10, 3, variant.guard)
  end
  if variant.setup then variant.setup(world) end
end

return {
  params = { guards = 10000, variant = "plain" },
  setup = setup,
  update = function(world, dt)
    local update = VARIANTS[world.params.variant].update
    if update then update(world, dt) end
  end,
}
