-- Objects: templates filled in, and every shape turned into points on the map, in metres.
local limits = require "wits.map.limits"
local properties = require "wits.map.properties"
local tilesets = require "wits.map.tilesets"

local objects = {}

local SHAPES = { "polygon", "polyline", "ellipse", "capsule", "point", "text" }
local QUARTER_SEGMENTS = 8
local PARTS = "points and properties in its objects"

---@param root wits.map.Node
---@param reading wits.map.Reading
local function build_template(root, reading)
  root:table("object")
  local node = root:child("object")
  if node:has("template") then node:refuse("a template cannot use a template") end
  return {
    node = node,
    properties = properties.read(node),
    find_tile = tilesets.read({ root:has("tileset") and root:child("tileset") or nil }, reading),
  }
end

---The Lua export names the shape; the other formats have a key for it.
---@param node wits.map.Node
---@return string?
local function shape_of(node)
  -- The Lua export gives 0 for a tile from a tileset that only a template names.
  if node:integer("gid", 0) ~= 0 or node:has("gid") and node:has("shape") then return "tile" end
  for _, shape in ipairs(SHAPES) do
    if node.fields[shape] or node.fields.shape == shape then return shape end
  end
end

---A rounded box, clockwise from the middle of its right side.
local function rounded(width, height, radius_x, radius_y)
  local points = {}
  for quarter = 0, 3 do
    local x = (quarter == 0 or quarter == 3) and width - radius_x or radius_x
    local y = quarter < 2 and height - radius_y or radius_y
    local side = quarter % 2 == 0 and width - 2 * radius_x or height - 2 * radius_y
    for step = 0, side > 0 and QUARTER_SEGMENTS or QUARTER_SEGMENTS - 1 do
      local angle = (quarter + step / QUARTER_SEGMENTS) * math.pi / 2
      points[#points + 1] =
        { x = x + radius_x * math.cos(angle), y = y + radius_y * math.sin(angle) }
    end
  end
  return points
end

---A tile object hangs from its bottom left corner, unless its tileset says otherwise.
---@param tile wits.map.Tile?
local function corner_of_tile(tile, width, height)
  local alignment = tile and tile.tileset.alignment or "unspecified"
  if alignment == "unspecified" then alignment = "bottomleft" end
  local across = alignment:find("left") and 0 or alignment:find("right") and 1 or 0.5
  local down = alignment:find("top") and 0 or alignment:find("bottom") and 1 or 0.5
  return -across * width, -down * height
end

---In pixels from the object's position, before it is turned.
local function outline_of(node, shape, tile, width, height)
  if shape == "point" then return { { x = 0, y = 0 } } end
  if shape == "ellipse" then return rounded(width, height, width / 2, height / 2) end
  if shape == "capsule" then
    local radius = math.min(width, height) / 2
    return rounded(width, height, radius, radius)
  end
  if shape == "polygon" or shape == "polyline" then
    local points = {}
    for i, point in ipairs(node:children(shape)) do
      points[i] = { x = point:number("x"), y = point:number("y") }
    end
    return points
  end
  local x, y = 0, 0
  if shape == "tile" then
    x, y = corner_of_tile(tile, width, height)
  end
  return {
    { x = x, y = y },
    { x = x + width, y = y },
    { x = x + width, y = y + height },
    { x = x, y = y + height },
  }
end

-- Exact at right angles, so that a turned wall still lies on the grid.
local function cosine_and_sine(degrees)
  local cosine, sine = math.cos(math.rad(degrees)), math.sin(math.rad(degrees))
  if degrees % 90 == 0 then return math.floor(cosine + 0.5), math.floor(sine + 0.5) end
  return cosine, sine
end

local function place(points, x, y, degrees, node, reading)
  local cosine, sine = cosine_and_sine(degrees)
  for _, point in ipairs(points) do
    local dx, dy = point.x * cosine - point.y * sine, point.x * sine + point.y * cosine
    point.x, point.y = (x + dx) / reading.tile_width, (y + dy) / reading.tile_height
    if math.abs(point.x) > limits.reach or math.abs(point.y) > limits.reach then
      node:refuse("it lies more than the limit of %d cells from the origin", limits.reach)
    end
  end
  return points
end

---@param node wits.map.Node
---@return string?
local function class_of(node)
  local class = node:string("class", "")
  if class == "" then class = node:string("type", "") end
  return class ~= "" and class or nil
end

---@param node wits.map.Node
---@return string
local function text_of(node)
  if type(node.fields.text) == "table" then node = node:child("text") end
  return node:string("text", "")
end

---How a tile object looks.
---@class wits.map.Look
---@field tile wits.map.Tile
---@field gid integer
---@field opacity number

---@param node wits.map.Node
---@param setting wits.map.Setting
---@param find_tile fun(gid: integer): wits.map.Tile?
---@param reading wits.map.Reading
---@return wits.MapObject
---@return wits.map.Look? look for a visible tile object
function objects.read(node, setting, find_tile, reading)
  local template = node:has("template")
    and reading:load("template", node, "template", build_template)
  local values, class, shape, parts = properties.read(node), class_of(node), shape_of(node), 0
  if template then
    if not node:has("gid") then find_tile = template.find_tile end
    class, shape = class or class_of(template.node), shape or shape_of(template.node)
    parts = properties.inherit(values, template.properties)
    if node.fields.name == "" then node.fields.name = nil end -- no override, to Tiled
    setmetatable(node.fields, { __index = template.node.fields })
  end

  local gid = node:integer("gid", 0)
  local tile = shape == "tile" and find_tile(gid) or nil
  local width, height = node:number("width", 0), node:number("height", 0)
  if tile then
    width, height = width == 0 and tile.width or width, height == 0 and tile.height or height
    parts = parts + properties.inherit(values, tile.properties)
  end
  local points = outline_of(node, shape, tile, width, height)
  reading:spend(node, PARTS, parts + #points)

  local x, y = setting.x + node:number("x", 0), setting.y + node:number("y", 0)
  local degrees = node:number("rotation", 0)
  local object = {
    id = node:integer("id", 0),
    name = node:string("name", ""),
    class = class or tile and tile.class or "",
    layer = setting.name,
    shape = shape or "rectangle",
    x = x / reading.tile_width,
    y = y / reading.tile_height,
    width = width / reading.tile_width,
    height = height / reading.tile_height,
    rotation = math.rad(degrees),
    points = place(points, x, y, degrees, node, reading),
    text = shape == "text" and text_of(node) or nil,
    properties = values,
  }
  if not (tile and node:boolean("visible", true)) then return object end
  return object, { tile = tile, gid = gid, opacity = node:number("opacity", 1) }
end

return objects
