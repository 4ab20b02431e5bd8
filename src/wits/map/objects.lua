-- Objects: templates filled in, and every shape turned into points on the map, in cells.
local limits = require "wits.map.limits"
local placement = require "wits.map.placement"
local properties = require "wits.map.properties"
local sandbox = require "wits.sandbox"
local tilesets = require "wits.map.tilesets"

local objects = {}

-- Unlike Lua's own, these put a point in the same place on every platform.
local cos, sin = sandbox.math.cos, sandbox.math.sin

local SHAPES = { "polygon", "polyline", "ellipse", "capsule", "point", "text" }
local QUARTER_SEGMENTS = 8
local PARTS = "points and properties in its objects"
local NOT_DETACHED = "the export has lost the tile that its template gives it. Turn on "
  .. '"Detach templates" in Tiled\'s preferences and export again, which also keeps the classes '
  .. "that templates give"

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
  if node:integer("gid", 0) ~= 0 then return "tile" end
  if node:has("gid") and node.document.format == "lua" then node:refuse(NOT_DETACHED) end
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
      points[#points + 1] = { x = x + radius_x * cos(angle), y = y + radius_y * sin(angle) }
    end
  end
  return points
end

---A tile object hangs from its bottom left corner, unless its tileset says otherwise.
---@param tile wits.map.Tile
---@return wits.map.Placement placed from the object's position, before it is turned
local function hang(tile, gid, width, height)
  local alignment = tile.tileset.alignment
  if alignment == "unspecified" then alignment = "bottomleft" end
  local across = alignment:find("left") and 0 or alignment:find("right") and 1 or 0.5
  local down = alignment:find("top") and 0 or alignment:find("bottom") and 1 or 0.5
  return placement.in_box(tile, gid, -across * width, (1 - down) * height, width, height)
end

local function box(left, top, right, bottom)
  return {
    { x = left, y = top },
    { x = right, y = top },
    { x = right, y = bottom },
    { x = left, y = bottom },
  }
end

---In pixels from the object's position, before it is turned.
local function outline_of(node, shape, width, height)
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
  if shape == "tile" then return box(0, -height, width, 0) end -- of no known tileset
  return box(0, 0, width, height)
end

-- Exact at right angles, so that a turned wall still lies on the grid.
local function cosine_and_sine(degrees)
  local cosine, sine = cos(math.rad(degrees)), sin(math.rad(degrees))
  if degrees % 90 == 0 then return math.floor(cosine + 0.5), math.floor(sine + 0.5) end
  return cosine, sine
end

---An object's position in pixels, and its turn about that.
---@alias wits.map.Pose { x: number, y: number, degrees: number }

---@param node wits.map.Node
---@param origin { x: number, y: number }
---@return wits.map.Pose
local function pose_of(node, origin)
  local x, y = origin.x + node:number("x", 0), origin.y + node:number("y", 0)
  return { x = x, y = y, degrees = node:number("rotation", 0) }
end

---@param pose wits.map.Pose
local function move(points, pose)
  local cosine, sine = cosine_and_sine(pose.degrees)
  for _, point in ipairs(points) do
    local dx, dy = point.x * cosine - point.y * sine, point.x * sine + point.y * cosine
    point.x, point.y = pose.x + dx, pose.y + dy
  end
  return points
end

local function to_cells(points, node, reading)
  reading:spend(node, PARTS, #points)
  for _, point in ipairs(points) do
    point.x, point.y = point.x / reading.tile_width, point.y / reading.tile_height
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

---Makes the node fall back on its template, if it has one.
---@param node wits.map.Node
---@param reading wits.map.Reading
---@return table<string, any> properties
---@return string? shape
---@return string? class
---@return function? find_tile the template's, if the tile comes from there
local function fill_in(node, reading)
  local values, shape, class = properties.read(node), shape_of(node), class_of(node)
  if not node:has("template") then return values, shape, class end
  local template = reading:load("template", node, "template", build_template)
  local find_tile = not node:has("gid") and template.find_tile or nil
  reading:spend(node, PARTS, properties.inherit(values, template.properties))
  if node.fields.name == "" then node.fields.name = nil end -- no override, to Tiled
  setmetatable(node.fields, { __index = template.node.fields })
  return values, shape or shape_of(template.node), class or class_of(template.node), find_tile
end

---@param tile wits.map.Tile
---@param reading wits.map.Reading
---@return wits.map.Shape[] shapes in pixels of the tile's image
local function read_collision(tile, reading)
  local shapes = {}
  for _, node in ipairs(tile.collision:children("objects", "object")) do
    if tile.tileset.node:child("grid"):string("orientation", "") == "isometric" then
      node:refuse("collision shapes must be on an orthogonal grid, or the tile's 'solid' false")
    end
    local values, shape = fill_in(node, reading)
    local points = outline_of(node, shape, node:number("width", 0), node:number("height", 0))
    reading:spend(node, PARTS, #points)
    if #points > 0 and properties.are_solid(values) ~= false then
      move(points, pose_of(node, { x = 0, y = 0 }))
      shapes[#shapes + 1] = { shape = shape or "rectangle", points = points }
    end
  end
  return shapes
end

---The shapes from Tiled's collision editor, where their tile is drawn.
---@param placed wits.map.Placement
---@param pose wits.map.Pose
---@param node wits.map.Node takes the blame
---@param reading wits.map.Reading
---@return wits.map.Shape[] shapes in cells
function objects.collision_shapes(placed, pose, node, reading)
  local tile, shapes = placed.tile, {}
  if not tile.collision then return shapes end
  tile.shapes = tile.shapes or read_collision(tile, reading)
  for i, shape in ipairs(tile.shapes) do
    local points = move(placement.apply(placed, shape.points), pose)
    shapes[i] = { shape = shape.shape, points = to_cells(points, node, reading) }
  end
  return shapes
end

---How a tile object looks.
---@class wits.map.Look
---@field placed wits.map.Placement
---@field opacity number

---@param node wits.map.Node
---@param setting wits.map.Setting
---@param find_tile fun(gid: integer): wits.map.Tile?
---@param reading wits.map.Reading
---@return wits.MapObject
---@return (wits.map.Shape|wits.MapObject)[] walls its outline if it is solid, and its tile's shapes
---@return wits.map.Look? look for a visible tile object
function objects.read(node, setting, find_tile, reading)
  local values, shape, class, find_in_template = fill_in(node, reading)
  local gid, solid = node:integer("gid", 0), properties.are_solid(values)
  local tile = shape == "tile" and (find_in_template or find_tile)(gid) or nil
  local width, height = node:number("width", 0), node:number("height", 0)
  local placed
  if tile then
    width, height = width == 0 and tile.width or width, height == 0 and tile.height or height
    placed = hang(tile, gid, width, height)
    reading:spend(node, PARTS, properties.inherit(values, tile.properties))
    if solid == nil then solid = tile.solid end
  end
  local points = placed and box(placement.edges(placed)) or outline_of(node, shape, width, height)

  local pose = pose_of(node, setting)
  local object = {
    id = node:integer("id", 0),
    name = node:string("name", ""),
    class = class or tile and tile.class or "",
    layer = setting.name,
    shape = shape or "rectangle",
    x = pose.x / reading.tile_width,
    y = pose.y / reading.tile_height,
    width = width / reading.tile_width,
    height = height / reading.tile_height,
    rotation = math.rad(pose.degrees),
    points = to_cells(move(points, pose), node, reading),
    text = shape == "text" and text_of(node) or nil,
    properties = values,
  }
  local walls = placed and solid ~= false and objects.collision_shapes(placed, pose, node, reading)
    or {}
  if solid or setting.solid then walls[#walls + 1] = object end
  if not (placed and node:boolean("visible", true)) then return object, walls end
  return object, walls, { placed = placed, opacity = node:number("opacity", 1) }
end

return objects
