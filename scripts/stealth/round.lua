-- Puts everyone where a round starts.
local brain = require "guard"
local level = require "level"

local round = {}

local FIRST_STATE = { route = "patrol", post = "post" } -- by the class of an object in the map

---@param world wits.World
---@param beat wits.MapObject a route or a post
local function spawn_guard(world, beat)
  local squad = beat.properties.squad or "reserve"
  world:spawn {
    name = beat.name ~= "" and beat.name or nil,
    tags = { "guard", squad },
    brain = brain,
    state = FIRST_STATE[beat.class],
    x = beat.points[1].x,
    y = beat.points[1].y,
    radius = 0.4,
    turn_rate = 5,
    avoid = "push",
    costs = { door = 1 },
    data = { squad = squad, first_beat = beat },
  }
end

---@param thief wits.Agent
function round.start(thief)
  local world = thief.world
  local den = level.place(world, "den")
  thief:set { x = den.x, y = den.y }
  thief:add_tag("thief")
  thief.flashes, thief.has_jewel = world.params.flashes, false
  world.data.alarm = false -- until a guard gives chase
  for _, guard in ipairs(world:agents("guard")) do
    guard:despawn()
  end
  for _, object in ipairs(world.map.objects) do
    if FIRST_STATE[object.class] then spawn_guard(world, object) end
  end
end

return round
