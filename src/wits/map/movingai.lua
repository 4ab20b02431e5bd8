-- The grid maps of the Moving AI benchmarks: a short header, then a character for each cell.
local codec = require "wits.codec"
local extent = require "wits.map.extent"
local refusal = require "wits.map.refusal"

-- For each byte, whether it is wall.
local SOLID = ("\1"):rep(256):gsub(
  "().",
  function(position) return string.char(position - 1):find("[.GS]") and "\0" end
)

---@param text string
---@return fun(): string?, integer
local function lines_of(text)
  local at, number = 1, 0
  return function()
    number = number + 1
    if at > #text then return nil, number end
    local line
    line, at = text:match("^([^\r\n]*)\r?\n?()", at)
    return line, number
  end
end

local function read_header(path, next_line)
  local area = { left = 0, top = 0 }
  while true do
    local line, number = next_line()
    local key, value = (line or "?"):lower():match("^%s*(%S*)%s*(%S*)")
    if key == "map" and area.width and area.height then return area end
    if key == "width" or key == "height" then
      area[key] = value:find("^0*[1-9]%d*$") and math.tointeger(tonumber(value))
      if not area[key] then
        refusal.raise(path, number, "the %s is not a whole number above 0", key)
      end
    elseif key ~= "type" and key ~= "" then
      refusal.raise(path, number, "not a Moving AI map: expected type, height, width and then map")
    end
  end
end

local function read_rows(path, next_line, area)
  local rows = {}
  for y = 1, area.height do
    local line, number = next_line()
    if not line then
      refusal.raise(path, number, "the map ends after %d of %d rows", y - 1, area.height)
    end
    if #line < area.width or line:find("%S", area.width + 1) then
      refusal.raise(path, number, "this row has %d cells, but the width is %d", #line, area.width)
    end
    rows[y] = line:sub(1, area.width)
  end
  for line, number in next_line do
    if line:find("%S") then
      refusal.raise(path, number, "more rows than the height of %d", area.height)
    end
  end
  return table.concat(rows)
end

---@param path string
---@param text string
---@return wits.map.Level
return function(path, text)
  local next_line = lines_of(text)
  local walls = read_header(path, next_line)
  local fault = extent.fault(walls)
  if fault then refusal.raise(path, nil, "%s", fault) end

  local stencil = extent.union(nil, walls) --[[@as wits.map.Stencil]]
  stencil.cells, stencil.size, stencil.values = read_rows(path, next_line, walls), 1, SOLID
  walls.cells = codec.paint(walls, { stencil })
  local map = extent.union(nil, walls) --[[@as wits.Map]]
  map.layers, map.objects, map.properties = {}, {}, {}
  return {
    map = map,
    walls = walls,
    links = {},
    picture = { tile_width = 1, tile_height = 1, layers = {} },
  }
end
