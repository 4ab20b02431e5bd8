-- lua5.4 ticks.lua SCENE OPTIONS: times a scene tick by tick, and prints the result as JSON.
-- OPTIONS is JSON too: `ticks`, `params`, `map`, `threads`, `warm_up` (ticks that do not count) and
-- `weigh` (adds `bytes`, and `own_bytes` for what the scene keeps on its agents).
-- With `threads` the clock is the wall's, and otherwise this thread's processor time.
local json = require "dkjson"
local meter = require "meter"
local wits = require "wits"
local worlds = require "wits.world"

local options = json.decode(arg[2])
local clock = options.threads and meter.wall_clock or meter.thread_clock

local function bytes_in_use()
  collectgarbage()
  collectgarbage()
  return meter.bytes()
end

local function forget_own_fields(world)
  for _, agent in ipairs(world:agents()) do
    for key in next, agent do
      if key ~= "id" then rawset(agent, key, nil) end
    end
  end
end

local durations = {}
for tick = 1, options.ticks do
  durations[tick] = 0
end
local baseline = bytes_in_use()
local world = wits.load(arg[1], {
  params = options.params,
  map = options.map,
  threads = options.threads,
  limits = { seconds = 60 },
})
world:step(options.warm_up or 0)

local allocations, seconds = meter.allocations(), 0
for tick = 1, options.ticks do
  local start = clock()
  world:step()
  durations[tick] = clock() - start
  seconds = seconds + durations[tick]
end
allocations = meter.allocations() - allocations

table.sort(durations)
local status = worlds.internals(world).core.status()
local result = {
  seconds = seconds,
  median = durations[math.ceil(0.5 * #durations)],
  percentile_99 = durations[math.ceil(0.99 * #durations)],
  worst = durations[#durations],
  allocations = allocations,
  agents = status.agents,
  transitions = status.transitions,
  hash = world:hash(),
}
if options.weigh then
  result.bytes = bytes_in_use() - baseline
  forget_own_fields(world)
  result.own_bytes = result.bytes - (bytes_in_use() - baseline)
end
print(json.encode(result))
