-- Worlds on levels that are drawn in place: # is wall, and any other character is floor.
local folder = require "spec.support.folder"
local wits = require "wits"

local levels = {}

---The rows as a Moving AI map.
function levels.file(rows)
  local grid = table.concat(rows, "\n"):gsub("[^#\n]", "."):gsub("#", "@")
  return ("type octile\nheight %d\nwidth %d\nmap\n%s\n"):format(#rows, #rows[1], grid)
end

function levels.world(rows, options)
  local place <close> = folder { ["level.map"] = levels.file(rows) }
  options = options or {}
  options.map = place:file "level.map"
  return wits.world(options)
end

---Rows with a wall wherever `is_wall(column, row)` says so.
function levels.rows(width, height, is_wall)
  local rows = {}
  for row = 0, height - 1 do
    local cells = {}
    for column = 0, width - 1 do
      cells[column + 1] = is_wall(column, row) and "#" or "."
    end
    rows[row + 1] = table.concat(cells)
  end
  return rows
end

---The centre of a random free cell, drawn from the world's stream.
function levels.free_spot(world)
  while true do
    local x, y = world:random(world.map.width) - 0.5, world:random(world.map.height) - 0.5
    if not world:is_wall(x, y) then return x, y end
  end
end

---A machine that is in state "yes" while the sense holds, with its finding in `self.found`.
function levels.watching(sense)
  local machine = wits.machine "watcher"
  machine:state("no", { when = { { sense, to = "yes" } } })
  machine:state("yes", {
    when = { { wits.sense.no(sense), to = "no" } },
    enter = function(self, found) self.found = found end,
  })
  return machine
end

---Steps until every agent is within `range` of its `goal` field. Gives the ticks taken, or nil.
function levels.ticks_to_arrive(world, range, most_ticks, each_tick)
  local agents = world:agents()
  local function all_there()
    for _, agent in ipairs(agents) do
      if agent:distance(agent.goal) > range then return false end
    end
    return true
  end
  for tick = 1, most_ticks do
    world:step()
    if each_tick then each_tick(agents) end
    if all_there() then return tick end
  end
end

return levels
