-- A match from start to result. All that lasts is in world.data, so a reload loses nothing:
-- `phase` ("waiting", "running" or "over"), `paused`, `clock`, `eats` and `leaders`.
local leaders = require "leaders"
local lineup = require "lineup"
local people = require "people"

local HAIR = 1e-6 -- by which a sum of ticks may fall short of a round time

local match = {}

local function recall_brains(world)
  for _, leader in ipairs(world.data.leaders) do
    leader:stop()
    if leader.tier and not leader:in_state("Stay") then leader:fire("Init") end
  end
end

local function shuffled(list)
  local result = {}
  for count, item in ipairs(list) do
    table.insert(result, math.random(count), item)
  end
  return result
end

local function reset(world)
  local data, params = world.data, world.params
  data.phase, data.paused, data.clock, data.eats = "waiting", false, 0, 0
  world:pause(false)
  people.scatter(world)
  for place, leader in ipairs(shuffled(data.leaders)) do
    local angle, ring = 2 * math.pi * place / #data.leaders, params.start_ring
    people.show(leader, 0)
    leaders.place(
      leader,
      { x = ring * math.cos(angle), y = ring * math.sin(angle) },
      params.start_size
    )
    leader.deaths = 0
  end
end

---@param world wits.World
function match.setup(world)
  local autoplay = world.params.autoplay or not world.interactive
  world.data.leaders = lineup.spawn(world, autoplay)
  reset(world)
  if autoplay then match.start(world) end
end

---Each brain notices at its next think.
---@param world wits.World
function match.start(world) world.data.phase = "running" end

---@param world wits.World
function match.restart(world)
  recall_brains(world)
  reset(world)
  match.start(world)
end

---@param world wits.World
function match.toggle_pause(world)
  local data = world.data
  if data.phase ~= "running" then return end
  data.paused = not data.paused
  world:pause(data.paused)
end

local function finish(world)
  world.data.phase = "over"
  recall_brains(world)
  if not world.interactive then world:finish() end
end

local function play(world, dt)
  local data = world.data
  for _, leader in ipairs(data.leaders) do
    if not leader.dead then leaders.recruit(leader) end
  end
  for _, leader in ipairs(data.leaders) do
    if not leader.dead then leaders.eat(leader) end
  end
  for _, leader in ipairs(data.leaders) do
    if leader.dead and leaders.time_to_revival(leader) < HAIR then leaders.revive(leader) end
  end
  people.refill(world, dt)
  data.clock = data.clock + dt
  if data.clock > world.params.length - HAIR then finish(world) end
end

-- Like any module-level variable this starts afresh at a reload, so edited speeds apply at once.
local tuned = false

local function tune(world)
  for _, leader in ipairs(world.data.leaders) do
    leader:set { speed = world.params.speed, turn_rate = world.params.turn_rate }
  end
  people.tune(world)
  tuned = true
end

---@param world wits.World
---@param dt number
function match.update(world, dt)
  if not tuned then tune(world) end
  if world.data.phase == "running" and not world.data.paused then play(world, dt) end
  people.show_crowds(world)
end

---The largest first; the sort is stable, so a tie goes to the lower index.
---@param world wits.World
---@return wits.Agent[]
function match.ranking(world)
  local ranking = { table.unpack(world.data.leaders) }
  table.sort(ranking, function(a, b) return a.size > b.size end)
  return ranking
end

---Before the match is over, the winner is whoever leads.
---@param world wits.World
---@return table<string, string|number|boolean>
function match.report(world)
  local data, winner = world.data, match.ranking(world)[1]
  local report = {
    over = data.phase == "over",
    winner = winner.name,
    winner_tier = winner.tier or "Human",
    winner_size = winner.size,
    eats = data.eats,
  }
  for _, leader in ipairs(data.leaders) do
    report["size_" .. leader.name:lower()] = leader.size
  end
  return report
end

return match
