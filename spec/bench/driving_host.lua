-- lua5.4 driving_host.lua SCENE GUARDS TICKS [RECORDING]: as programs/driving_host.c, in Lua.
local wits = require "wits"

local DT = 1 / 60

local world = wits.load(arg[1], { params = { guards = math.tointeger(arg[2]) }, record = arg[4] })
local agents, place = world:agents(), {}
for _, agent in ipairs(agents) do
  agent:set { driven = true }
end

local start = os.clock()
for _ = 1, tonumber(arg[3]) do
  for i = 1, #agents do
    local agent = agents[i]
    local x, y = agent:position()
    local vx, vy = agent:velocity()
    place.x, place.y = x + vx * DT, y + vy * DT
    agent:set(place)
  end
  world:step()
end
local seconds = os.clock() - start
print(('{"seconds":%g,"bodies":%d,"hash":"%s"}'):format(seconds, #agents, world:hash()))
