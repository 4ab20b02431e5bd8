-- Makes maps in the Moving AI format, 512 cells a side unless they take a size.
local SIDE = 512

local levels = {}

local function filled(is_wall, side)
  local cells = {}
  side = side or SIDE
  for y = 0, side - 1 do
    for x = 0, side - 1 do
      cells[y * side + x + 1] = is_wall(x, y) and "@" or "."
    end
  end
  return cells
end

local function dig(cells, left, top, width, height)
  for y = top, math.min(top + height, SIDE) - 1 do
    for x = left, math.min(left + width, SIDE) - 1 do
      cells[y * SIDE + x + 1] = "."
    end
  end
end

local function lattice(pitch)
  return filled(function(x, y) return x % pitch == 0 or y % pitch == 0 end)
end

local function text_of(cells)
  local side = math.tointeger(math.sqrt(#cells))
  local lines = { "type octile", "height " .. side, "width " .. side, "map" }
  for y = 0, side - 1 do
    lines[#lines + 1] = table.concat(cells, "", y * side + 1, (y + 1) * side)
  end
  return table.concat(lines, "\n") .. "\n"
end

-- Rooms 7 cells wide; four in five of their walls have a door.
function levels.rooms()
  local cells = lattice(8)
  for top = 0, SIDE - 1, 8 do
    for left = 0, SIDE - 1, 8 do
      if math.random() < 0.8 then dig(cells, left + math.random(7), top, 1, 1) end
      if math.random() < 0.8 then dig(cells, left, top + math.random(7), 1, 1) end
    end
  end
  return text_of(cells)
end

-- Corridors 8 cells wide, with one way between any two places. Going on from an older place now and
-- then shortens the ways to about those of Moving AI's mazes.
function levels.maze()
  local cells, last = lattice(9), (SIDE - 2) // 9
  local visited, trail = { [0] = true }, { { 0, 0 } }
  while #trail > 0 do
    local place = math.random() < 0.15 and math.random(#trail) or #trail
    local column, row = table.unpack(trail[place])
    local ways = {}
    for _, way in ipairs { { 1, 0 }, { 0, 1 }, { -1, 0 }, { 0, -1 } } do
      local x, y = column + way[1], row + way[2]
      local inside = math.min(x, y) >= 0 and math.max(x, y) <= last
      if inside and not visited[y * SIDE + x] then ways[#ways + 1] = { x, y } end
    end
    if #ways == 0 then
      table.remove(trail, place)
    else
      local x, y = table.unpack(ways[math.random(#ways)])
      local left, top = 9 * math.min(x, column) + 1, 9 * math.min(y, row) + 1
      dig(cells, left, top, 8 + math.abs(x - column), 8 + math.abs(y - row))
      visited[y * SIDE + x], trail[#trail + 1] = true, { x, y }
    end
  end
  return text_of(cells)
end

-- One cell in ten is a wall.
function levels.random()
  return text_of(filled(function() return math.random() < 0.1 end))
end

-- No walls at all.
function levels.field(side)
  return text_of(filled(function() return false end, side))
end

local function houses(side, plot)
  local function is_house(x, y)
    local scatter = (x // plot * 7919 + y // plot * 104729) * 2654435761 >> 12
    local across, down = x % plot - (1 + scatter % 7), y % plot - (1 + scatter // 7 % 7)
    return across >= 0 and across < 4 and down >= 0 and down < 4
  end
  return text_of(filled(is_house, side))
end

-- Plots of 12 cells, each with a house of 4 by 4 somewhere clear of its edges.
function levels.town(side) return houses(side, 12) end

-- The same houses in plots of 36, which leaves room for very wide bodies.
function levels.park(side) return houses(side, 36) end

return levels
