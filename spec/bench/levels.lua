-- Makes maps of three kinds in the Moving AI format, 512 cells a side.
local SIDE = 512

local levels = {}

local function filled(is_wall)
  local cells = {}
  for y = 0, SIDE - 1 do
    for x = 0, SIDE - 1 do
      cells[y * SIDE + x + 1] = is_wall(x, y) and "@" or "."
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
  local lines = { "type octile", "height " .. SIDE, "width " .. SIDE, "map" }
  for y = 0, SIDE - 1 do
    lines[#lines + 1] = table.concat(cells, "", y * SIDE + 1, (y + 1) * SIDE)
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

-- Corridors 8 cells wide, with one way between any two places.
function levels.maze()
  local cells, visited, last = lattice(9), {}, (SIDE - 2) // 9
  local function tunnel(column, row)
    visited[row * SIDE + column] = true
    local ways = { { 1, 0 }, { 0, 1 }, { -1, 0 }, { 0, -1 } }
    while #ways > 0 do
      local right, down = table.unpack(table.remove(ways, math.random(#ways)))
      local x, y = column + right, row + down
      if math.min(x, y) >= 0 and math.max(x, y) <= last and not visited[y * SIDE + x] then
        local left, top = 9 * math.min(x, column) + 1, 9 * math.min(y, row) + 1
        dig(cells, left, top, 8 + math.abs(right), 8 + math.abs(down))
        tunnel(x, y)
      end
    end
  end
  tunnel(0, 0)
  return text_of(cells)
end

-- One cell in ten is a wall.
function levels.random()
  return text_of(filled(function() return math.random() < 0.1 end))
end

return levels
