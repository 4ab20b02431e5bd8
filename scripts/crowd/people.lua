-- Neutrals and followers. They have no brain: each gets one order, and wits does the rest.
-- A crowd's size is a number on its leader, and followers only show it.
local arena = require "arena"

local RADIUS = 0.35
local STROLL = 6 -- the side of the square in which a neutral ambles
local HURRY = 1.6 -- followers outrun their leader, so that stragglers catch up

local people = {}

---It ambles round a few points. A course from `wander` would depend on its id, and so on how many
---followers have been shown.
---@param world wits.World
function people.add_neutral(world)
  local home, route = arena.point_in(arena.side - STROLL), {}
  for i = 1, 3 do
    local step = arena.point_in(STROLL)
    route[i] = { x = home.x + step.x, y = home.y + step.y }
  end
  local neutral = world:spawn {
    tags = { "neutral" },
    x = route[3].x,
    y = route[3].y,
    radius = RADIUS,
    speed = world.params.amble_speed,
    color = "gray",
  }
  neutral:follow(route, { loop = true, within = 0.1 })
end

---Replaces all the neutrals.
---@param world wits.World
function people.scatter(world)
  for _, neutral in ipairs(world:agents("neutral")) do
    neutral:despawn()
  end
  for _ = 1, world.params.neutrals do
    people.add_neutral(world)
  end
  world.data.refills_due = 0
end

---@param world wits.World
---@param dt number
function people.refill(world, dt)
  local data, params = world.data, world.params
  data.refills_due = data.refills_due + params.refill_rate * dt
  if data.refills_due < 1 then return end
  for _ = 1, math.min(data.refills_due, params.neutrals - world:count_within(0, 0, "neutral")) do
    people.add_neutral(world)
  end
  data.refills_due = data.refills_due % 1
end

---Makes a neutral, or someone else's follower, run with this leader.
---@param person wits.Agent
---@param leader wits.Agent
function people.enlist(person, leader)
  person:remove_tag("neutral")
  person:add_tag("follower")
  person:set { color = leader.shade, speed = HURRY * leader.world.params.speed, avoid = "push" }
  person:seek(leader)
  table.insert(leader.followers, person)
end

---Gives everyone the speed that the params now ask for.
---@param world wits.World
function people.tune(world)
  for _, neutral in ipairs(world:agents("neutral")) do
    neutral:set { speed = world.params.amble_speed }
  end
  for _, follower in ipairs(world:agents("follower")) do
    follower:set { speed = HURRY * world.params.speed }
  end
end

---Adds or removes followers until there are so many. The oldest go, so a recruit is seen to join.
---@param leader wits.Agent
---@param count integer
function people.show(leader, count)
  local followers = leader.followers
  while #followers > count do
    table.remove(followers, 1):despawn()
  end
  while #followers < count do
    local x, y = (followers[#followers // 2 + 1] or leader):position()
    people.enlist(leader.world:spawn { x = x, y = y, radius = RADIUS }, leader)
  end
end

local function capped(leader, most) return math.max(0, math.min(leader.size - 1, most)) end

---Shows each crowd up to its own cap, and all of them, in proportion, up to the total cap.
---@param world wits.World
function people.show_crowds(world)
  local leaders, each = world.data.leaders, world.params.shown_each
  local sum, total = 0, math.max(0, world.params.shown_total)
  for _, leader in ipairs(leaders) do
    sum = sum + capped(leader, each)
  end
  for _, leader in ipairs(leaders) do
    local count = capped(leader, each)
    people.show(leader, math.floor(sum > total and count * total / sum or count))
  end
end

return people
