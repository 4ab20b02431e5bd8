-- A level from a Tiled map, whichever format it came in.
local codec = require "wits.codec"
local extent = require "wits.map.extent"
local footprints = require "wits.map.footprints"
local limits = require "wits.map.limits"
local links = require "wits.map.links"
local objects = require "wits.map.objects"
local picture = require "wits.map.picture"
local properties = require "wits.map.properties"
local raster = require "wits.map.raster"
local terrain = require "wits.map.terrain"
local tiles = require "wits.map.tiles"
local tilesets = require "wits.map.tilesets"

local WALL_NAMES = { walls = true, collision = true }
local WHITE = 0xffffffff

---A layer's own values, together with what its groups hand down.
---@class wits.map.Setting
---@field name string
---@field properties table<string, any>
---@field x number its offset, in pixels
---@field y number
---@field color integer
---@field visible boolean
---@field solid boolean
---@field terrain integer?

---@class wits.map.Builder
---@field root wits.map.Node
---@field reading wits.map.Reading
---@field find_tile fun(gid: integer): wits.map.Tile?
---@field layers wits.MapLayer[]
---@field objects wits.MapObject[]
---@field pictures wits.map.PictureLayer[]
---@field tile_layers wits.map.TileLayer[]
---@field wall_shapes { shape: wits.map.Shape|wits.MapObject, node: wits.map.Node }[]
---@field terrain_sources (wits.map.Stencil|wits.map.Patch)[] from the bottom up
---@field pictured_sources (wits.map.Stencil|wits.map.Patch)[] those of them that are visible tiles
---@field links wits.map.Link[]
---@field link_nodes wits.map.Node[]
---@field infinite boolean
---@field tiled_area wits.map.Extent?

---@param node wits.map.Node
---@param group wits.map.Setting
---@param reading wits.map.Reading
---@return wits.map.Setting
local function setting_of(node, group, reading)
  local name, values = node:string("name", ""), properties.read(node)
  return {
    name = name,
    properties = values,
    x = group.x + node:number("offsetx", 0),
    y = group.y + node:number("offsety", 0),
    color = picture.shade(group.color, node:color("tintcolor", WHITE), node:number("opacity", 1)),
    visible = group.visible and node:boolean("visible", true),
    solid = group.solid or WALL_NAMES[name:lower()] or properties.are_solid(values) or false,
    terrain = terrain.named_in(values, node, reading) or group.terrain,
  }
end

---@param grid wits.map.Tiles
---@param setting wits.map.Setting
---@param tile_properties table<integer, table> by global id
---@return wits.MapLayer
local function public_layer(grid, setting, tile_properties)
  local layer = { name = setting.name, count = grid.count, properties = setting.properties }
  function layer.tile(_, column, row)
    if type(column) ~= "number" or type(row) ~= "number" then
      error("expected layer:tile(column, row), with two numbers", 2)
    end
    local gid = tiles.at(grid, column, row)
    if not gid then return nil end
    return gid & tilesets.TILE_BITS, tile_properties[gid]
  end
  return layer
end

---@type table<string, fun(level: wits.map.Builder, node: wits.map.Node, setting: wits.map.Setting)>
local ADD = {}

function ADD.tilelayer(level, node, setting)
  local reading = level.reading
  local grid = tiles.read(node, level.root, reading)
  if setting.visible and grid.count > 0 then
    table.insert(level.pictures, picture.of_tiles(grid, setting, level.find_tile, reading))
  end

  -- Each cell of the map takes the tile that is drawn over its centre.
  local columns = math.ceil(setting.x / reading.tile_width - 0.5)
  local rows = math.ceil(setting.y / reading.tile_height - 0.5)
  grid.left, grid.top = grid.left + columns, grid.top + rows
  extent.check(grid, node)
  level.infinite = level.infinite or node:has("chunks")
  if #grid.cells > 0 then level.tiled_area = extent.union(level.tiled_area, grid) end

  table.insert(level.tile_layers, {
    node = node,
    grid = grid,
    x = setting.x - columns * reading.tile_width,
    y = setting.y - rows * reading.tile_height,
    solid = setting.solid,
  })

  local stencil = terrain.stencil(grid, setting.terrain, level.find_tile, reading)
  if stencil then table.insert(level.terrain_sources, stencil) end
  if stencil and setting.visible then table.insert(level.pictured_sources, stencil) end

  local tile_properties = {}
  for _, gid in ipairs(grid.palette) do
    local tile = level.find_tile(gid)
    tile_properties[gid] = tile and tile.properties or {}
  end
  table.insert(level.layers, public_layer(grid, setting, tile_properties))
end

---@param level wits.map.Builder
---@param node wits.map.Node
---@param setting wits.map.Setting
---@return wits.MapObject
---@return wits.map.Sprite|false|nil
---@return wits.map.Patch?
local function add_object(level, node, setting)
  local reading = level.reading
  local object, walls, look = objects.read(node, setting, level.find_tile, reading)
  local number = terrain.named_in(object.properties, node, reading) or setting.terrain
  table.insert(level.objects, object)
  if links.is_link(object) then
    if #level.links == limits.links then
      node:refuse("the map has more than the limit of %d links", limits.links)
    end
    table.insert(level.links, links.read(object, number, node))
    table.insert(level.link_nodes, node)
    return object
  end
  for _, shape in ipairs(walls) do
    table.insert(level.wall_shapes, { shape = shape, node = node })
  end
  local sprite = setting.visible and look and picture.of_object(object, look, reading)
  return object, sprite, number and { object = object, node = node, terrain = number }
end

function ADD.objectgroup(level, node, setting)
  local drawn, sprites = {}, {}
  for i, child in ipairs(node:children("objects", "object")) do
    local object, sprite, patch = add_object(level, child, setting)
    if sprite or patch then
      table.insert(drawn, { depth = object.y, order = i, sprite = sprite, patch = patch })
    end
  end
  if node:string("draworder", "topdown") == "topdown" then
    table.sort(drawn, function(a, b)
      if a.depth ~= b.depth then return a.depth < b.depth end
      return a.order < b.order
    end)
  end
  for _, each in ipairs(drawn) do
    if each.sprite then table.insert(sprites, each.sprite) end
    if each.patch then table.insert(level.terrain_sources, each.patch) end
    if each.patch and each.sprite then table.insert(level.pictured_sources, each.patch) end
  end
  if #sprites > 0 then
    table.insert(level.pictures, { color = setting.color, sprites = sprites })
  end
end

function ADD.imagelayer(level, node, setting)
  if setting.visible and node:string("image", "") ~= "" then
    table.insert(level.pictures, picture.of_image(node, setting, level.reading))
  end
end

function ADD.group(level, node, setting)
  for _, layer in ipairs(node:children("layers", "layer")) do
    local kind = layer:string("type")
    if not ADD[kind] then layer:refuse("unknown type of layer '%s'", kind) end
    ADD[kind](level, layer, setting_of(layer, setting, level.reading))
  end
end

---@param root wits.map.Node
---@return wits.map.Extent
local function stated_area(root)
  local area = { left = 0, top = 0, width = root:size("width"), height = root:size("height") }
  if area.width == 0 or area.height == 0 then root:refuse("the map has no cells") end
  return extent.check(area, root)
end

---An infinite map reaches as far as its chunks and objects, whatever size it states.
---@param level wits.map.Builder
---@return wits.map.Extent
local function area_of(level)
  if not level.infinite then return stated_area(level.root) end
  local area = level.tiled_area or stated_area(level.root)
  for _, object in ipairs(level.objects) do
    if #object.points > 0 then area = extent.union(area, extent.around(object.points)) end
  end
  return extent.check(area, level.root)
end

---@param level wits.map.Builder
---@return wits.map.Walls
local function walls_of(level)
  local area, stencils, runs = area_of(level), {}, {}
  for _, wall in ipairs(level.wall_shapes) do
    raster.spend(wall.shape, area, wall.node, level.reading)
  end
  for _, layer in ipairs(level.tile_layers) do
    stencils[#stencils + 1] = footprints.stencil(layer, area, level.find_tile, level.reading)
  end
  for _, wall in ipairs(level.wall_shapes) do
    raster.add(wall.shape, area, runs)
  end
  local walls = area --[[@as wits.map.Walls]]
  table.insert(stencils, runs)
  walls.cells = codec.paint(area, stencils)
  walls.terrain = terrain.paint(level.terrain_sources, area, level.reading)
  return walls
end

---@param root wits.map.Node
---@param reading wits.map.Reading
local function check_header(root, reading)
  if not (root:has("orientation") or root:has("layers")) then
    root:refuse("this is not a Tiled map: it has no orientation and no layers")
  end
  local orientation = root:string("orientation", "orthogonal")
  if orientation ~= "orthogonal" then
    root:refuse("the map is %s; only orthogonal maps can be used", orientation)
  end
  reading.tile_width, reading.tile_height = root:size("tilewidth"), root:size("tileheight")
  if reading.tile_width == 0 or reading.tile_height == 0 then
    root:refuse("its tiles have no size")
  end
end

---@param root wits.map.Node
---@param reading wits.map.Reading
---@return wits.map.Level
return function(root, reading)
  check_header(root, reading)
  ---@type wits.map.Builder
  local level = {
    root = root,
    reading = reading,
    find_tile = tilesets.read(root:children("tilesets", "tileset"), reading),
    infinite = root:boolean("infinite", false),
    layers = {},
    objects = {},
    pictures = {},
    tile_layers = {},
    wall_shapes = {},
    terrain_sources = {},
    pictured_sources = {},
    links = {},
    link_nodes = {},
  }
  local whole =
    { name = "", properties = {}, x = 0, y = 0, color = WHITE, visible = true, solid = false }
  ADD.group(level, root, whole)

  local walls = walls_of(level)
  for i, link in ipairs(level.links) do
    links.check_ends(link, walls, level.link_nodes[i])
  end
  return {
    walls = walls,
    links = level.links,
    map = {
      left = walls.left,
      top = walls.top,
      width = walls.width,
      height = walls.height,
      layers = level.layers,
      objects = level.objects,
      properties = properties.read(root),
    },
    picture = {
      background = root:color("backgroundcolor", false) or nil,
      tile_width = reading.tile_width,
      tile_height = reading.tile_height,
      layers = level.pictures,
      terrain = #level.pictured_sources == #level.terrain_sources and walls.terrain
        or terrain.paint(level.pictured_sources, walls, reading),
    },
  }
end
