-- luajit driven.lua BUILD STEPS bulk|single: the frames of programs/driven.c, from LuaJIT.
package.path = arg[1] .. "/love/?.lua"
local wits = require "wits"

local AGENTS, FRAMES = 1000, 4000
local steps = arg[2] == "1"

local world = wits.load("empty", { read = function() return "return {}" end })
local agents, positions, velocities = {}, {}, {}
for i = 1, AGENTS do
  local x, y = (i - 1) % 40 * 2, math.floor((i - 1) / 40) * 2
  agents[i] = world:spawn { x = x, y = y, driven = true }
  agents[i]:seek(1000, 1000)
  positions[2 * i - 1], positions[2 * i] = x, y
end
world:step()

local frames = {}

function frames.bulk()
  world:set_positions(agents, positions)
  if steps then world:step() end
  world:velocities(agents, velocities)
  for i = 1, 2 * AGENTS, 2 do
    positions[i] = positions[i] + velocities[i] / 60
    positions[i + 1] = positions[i + 1] + velocities[i + 1] / 60
  end
end

function frames.single()
  for i, agent in ipairs(agents) do
    agent:set { x = positions[2 * i - 1], y = positions[2 * i] }
  end
  if steps then world:step() end
  for i, agent in ipairs(agents) do
    local vx, vy = agent:velocity()
    positions[2 * i - 1] = positions[2 * i - 1] + vx / 60
    positions[2 * i] = positions[2 * i] + vy / 60
  end
end

local start = os.clock()
for _ = 1, FRAMES do
  frames[arg[3]]()
end
print(('{"seconds":%g,"x":%g}'):format((os.clock() - start) / FRAMES, positions[2 * AGENTS - 1]))
