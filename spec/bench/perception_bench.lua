-- A perceiver with nobody near, against `sense.sees`; and a noise, by its range.
local harness = require "harness"
local wits = require "wits"

local AGENTS, TICKS = 10000, 600
local SIDE, ROOM, HEARERS, NOISES = 512, 8, 4000, 500

local function sentries(style)
  local options = { warm_up = 15, ticks = TICKS, params = { agents = AGENTS, style = style } }
  return function() return harness.run_scene("perception", options) end
end

-- Square rooms, with a door in the middle of each wall.
local function rooms()
  local path, cells = os.tmpname(), {}
  for row = 0, SIDE - 1 do
    for column = 0, SIDE - 1 do
      local x, y = column % ROOM, row % ROOM
      cells[#cells + 1] = x * y == 0 and x + y ~= ROOM // 2 and "@" or "."
    end
    cells[#cells + 1] = "\n"
  end
  os.rename(path, path .. ".map")
  local file <close> = assert(io.open(path .. ".map", "w"))
  file:write(("type octile\nheight %d\nwidth %d\nmap\n"):format(SIDE, SIDE), table.concat(cells))
  file:flush()
  local world = wits.world { map = path .. ".map" }
  os.remove(path .. ".map")
  return world
end

local function time_noises(report)
  local world = rooms()
  local function anywhere() return ROOM * world:random(SIDE // ROOM) - world:random(7) + 0.5 end
  local brain = wits.machine("hearer", { perception = { tag = "player" } }):state("idle")
  for _ = 1, HEARERS do
    world:spawn { brain = brain, x = anywhere(), y = anywhere() }
  end
  for _, range in ipairs { 8, 16, 32, 64 } do
    local start = os.clock()
    for _ = 1, NOISES do
      world:noise(anywhere(), anywhere(), range)
    end
    local work = ("a noise of %d m, among rooms"):format(range)
    report { work = work, wits = harness.time((os.clock() - start) / NOISES) }
  end
end

return function(report)
  local ours, peer = harness.best_of(3, sentries "perception", sentries "sees")
  assert(ours.transitions > 0, "no sentry noticed a player")
  report {
    work = "a perceiver-tick, against sense.sees",
    wits = harness.time(ours.seconds / AGENTS / TICKS),
    peer = harness.time(peer.seconds / AGENTS / TICKS),
    ratio = ours.seconds / peer.seconds,
    most = 1.5,
  }
  time_noises(report)
end
