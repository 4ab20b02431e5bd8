-- What a client can see of a world, as plain data. Looking changes nothing.
local actions = require "wits.debug.actions"
local canvas = require "wits.debug.canvas"
local packing = require "wits.packing"
local value_text = require "wits.debug.value_text"

local identify = require("wits.core").identify

local MOST_ROUTES = 200 -- agents whose routes and paths are shown
local MOST_CONSIDERED, MOST_LABELS = 3000, 400 -- agents in view, and those with a label to show

---@class wits.PictureOptions
---@field blend number from 0 at the tick before to 1 at the latest
---@field routes boolean
---@field colors? wits.MachineColors[] by machine, instead of the agents' own
---@field draw? boolean whether to call the scene's `draw`
---@field level? wits.LevelVersion the version that the client has

---@class wits.Picture: wits.Drawing
---@field markers string an array of wits_marker
---@field extent? number[] the box round the agents and routes
---@field floor? number[] the bounds, or the map's box
---@field routes wits.RoutePicture[]
---@field level? wits.LevelPicture when the client's version is out of date

---@class wits.RoutePicture: { [integer]: number } x, y, x, y, ...
---@field color integer
---@field kind "route"|"loop"|"path" the last is a way round walls

---@alias wits.LevelVersion { map: integer, hash: integer }

---@class wits.LevelPicture
---@field version wits.LevelVersion
---@field grid? wits.CellGrid
---@field terrains wits.Terrain[]
---@field links string see `packing.links`
---@field picture? table|false the tiles; nil if they are as before

---@class wits.CellGrid
---@field left integer
---@field top integer
---@field width integer
---@field height integer
---@field cell number metres along a side
---@field walls string see `packing.walls`
---@field changed boolean whether any differs from the map's
---@field terrain? string see `packing.terrain`
---@field unpictured? string the same, without what the tiles show

---@class wits.LabelOptions
---@field box number[]|false the centre of the view, and half its width and height
---@field selected? integer

---@class wits.Label
---@field id integer
---@field x number
---@field y number
---@field radius number
---@field text? string
---@field is_name? boolean

local pictures = {}

---@param extent wits.CellExtent
---@param level? wits.map.Level
---@return wits.CellGrid
local function grid_of(world, extent, level, cell)
  local original = level and level.walls.cells
  local pictured = level and level.picture and level.picture.terrain
  local walls, changed = packing.walls(world, original, pictured)
  return {
    left = extent.left,
    top = extent.top,
    width = extent.width,
    height = extent.height,
    cell = cell,
    walls = walls,
    changed = changed,
    terrain = packing.terrain(world),
    unpictured = pictured and packing.terrain(world, original, pictured),
  }
end

---@param server wits.Server
---@param known? wits.LevelVersion
---@return wits.LevelPicture?
local function level_picture(server, known)
  local world, internals = server.world, server.internals
  local extent = packing.extent(world)
  local level = extent and not extent.is_from_host and internals.level or nil
  local version =
    { map = level and server:version_of(level) or 0, hash = packing.level_hash(world) }
  local same_map = known and known.map == version.map
  if known and same_map and known.hash == version.hash then return nil end

  local result = { version = version, terrains = internals.terrains, links = packing.links(world) }
  if not same_map then result.picture = level and level.picture or false end
  result.grid = extent and grid_of(world, extent, level, internals.cell or 1)
  return result
end

---@param internals wits.Internals
---@return number[]? box the bounds, or the map's
function pictures.floor_of(internals)
  local bounds, walls = internals.core.status().bounds, packing.extent(internals.world)
  if bounds or not walls then return bounds end
  local cell, right, bottom =
    internals.cell or 1, walls.left + walls.width, walls.top + walls.height
  return { walls.left * cell, walls.top * cell, right * cell, bottom * cell }
end

---@param box? number[]
---@param lists number[][] x, y, x, y, ...
local function grown(box, lists)
  for _, list in ipairs(lists) do
    for i = 1, #list - 1, 2 do
      local x, y, reach = list[i], list[i + 1], #list == 3 and list[3] or 0 -- a circle's radius
      box = box or { x, y, x, y }
      box[1], box[3] = math.min(box[1], x - reach), math.max(box[3], x + reach)
      box[2], box[4] = math.min(box[2], y - reach), math.max(box[4], y + reach)
    end
  end
  return box
end

---@param options wits.PictureOptions
local function draw_scene(server, options)
  local world, scene = server.world, server.internals.scene
  local drawing, drawn, message, traceback = canvas.record(function(g)
    if not (options.draw and scene) then return true end
    return scene:draw(g)
  end)
  if not drawn then return nil, { message = message, traceback = traceback } end
  return drawing, nil, options.routes and packing.routes(world, MOST_ROUTES) or {}
end

---@param server wits.Server
---@param options wits.PictureOptions
---@return wits.Picture?
---@return wits.Problem? fault in the scene's `draw`
function pictures.of(server, options)
  local world, internals = server.world, server.internals
  local markers, extent = packing.markers(world, options.blend, options.colors)
  local picture, fault, routes = packing.as_shown(world, draw_scene, server, options)
  if fault then return nil, fault end
  picture.markers, picture.routes, picture.floor = markers, routes, pictures.floor_of(internals)
  picture.extent = grown(extent, extent and routes or picture.shapes)
  picture.level = level_picture(server, options.level)
  return picture
end

---@param internals wits.Internals
---@param agent wits.Agent
---@return wits.Label
local function label_of(internals, agent)
  local x, y = agent:position()
  local states = actions.describe(internals, agent)
  local text = states ~= "" and states or value_text.name_of(agent)
  return {
    id = identify(agent),
    x = x,
    y = y,
    radius = agent:get("radius"),
    text = text,
    is_name = states == "",
  }
end

local function labels_in(internals, x, y, half_width, half_height)
  local world = internals.world
  local labels, range = {}, math.sqrt(half_width ^ 2 + half_height ^ 2)
  local near_x, near_y = value_text.within_world(x), value_text.within_world(y)
  if world:count_within(near_x, near_y, nil, range) > MOST_CONSIDERED then return labels end
  for _, agent in ipairs(world:within(near_x, near_y, nil, range)) do
    local agent_x, agent_y = agent:position()
    local in_view = math.abs(agent_x - x) < half_width and math.abs(agent_y - y) < half_height
    if in_view and (value_text.name_of(agent) or agent:state()) and agent:get("visible") then
      if #labels == MOST_LABELS then return {} end
      table.insert(labels, agent)
    end
  end
  for i, agent in ipairs(labels) do
    labels[i] = label_of(internals, agent)
  end
  table.sort(labels, function(a, b) return a.id < b.id end)
  return labels
end

local function find_labels(internals, options, selected)
  local labels = options.box and labels_in(internals, table.unpack(options.box)) or {}
  local selection = selected and label_of(internals, selected) or nil
  if selection and selection.text then table.insert(labels, 1, selection) end
  return labels, selection
end

---Call it right after the request `picture`.
---@param server wits.Server
---@param options wits.LabelOptions
---@return wits.Label[] labels the most important first
---@return wits.Label? selection
function pictures.labels(server, options)
  local selected = options.selected and server.internals.core.agent_with_id(options.selected)
  return packing.as_shown(server.world, find_labels, server.internals, options, selected)
end

---@param server wits.Server
---@param most integer agents
---@return string places see `packing.places`
function pictures.places(server, most) return packing.places(server.world, most) end

return pictures
