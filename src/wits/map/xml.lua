-- Tiled's XML files, rearranged as its JSON format has them.
local codec = require "wits.codec"
local limits = require "wits.map.limits"
local refusal = require "wits.map.refusal"

local function append(parent, key, item)
  local list = parent[key]
  if type(list) ~= "table" then list = {} end
  list[#list + 1] = item
  parent[key] = list
end

local function listed_in(key)
  return function(parent, fields) append(parent, key, fields) end
end

local function layer_of(kind)
  return function(parent, fields)
    fields.type = kind
    append(parent, "layers", fields)
  end
end

local function kept(parent, fields, element) parent[element.tag] = fields end

local function flag(parent, _, element) parent[element.tag] = true end

local function outline(parent, fields, element)
  local points = {}
  for pair in tostring(fields.points or ""):gmatch("%S+") do
    local x, y = pair:match("^([^,]*),?(.*)$")
    points[#points + 1] = { x = x, y = y }
  end
  parent[element.tag] = points
end

local function property(key)
  return function(parent, fields, element)
    if fields.type == "class" or fields.type == "list" then
      fields.value = fields.properties or fields.items or {}
    end
    fields.value = fields.value or element.text or ""
    append(parent, key, fields)
  end
end

---How each element, once converted to `fields`, joins its parent. Others are left out.
---@type table<string, fun(parent: table, fields: table, element: wits.codec.Element)>
local JOIN = {
  layer = layer_of("tilelayer"),
  objectgroup = layer_of("objectgroup"),
  imagelayer = layer_of("imagelayer"),
  group = layer_of("group"),
  tileset = listed_in("tilesets"),
  object = listed_in("objects"),
  tileoffset = kept,
  grid = kept,
  ellipse = flag,
  capsule = flag,
  point = flag,
  polygon = outline,
  polyline = outline,
  property = property("properties"),
  item = property("items"),
}

function JOIN.properties(parent, fields) parent.properties = fields.properties end

function JOIN.tile(parent, fields)
  fields.objectgroup = type(fields.layers) == "table" and fields.layers[1] or nil
  append(parent, "tiles", fields)
end

function JOIN.text(parent, _, element) parent.text = element.text or "" end

function JOIN.image(parent, fields)
  parent.image, parent.transparentcolor = fields.source, fields.trans
  parent.imagewidth, parent.imageheight = fields.width, fields.height
end

function JOIN.data(parent, fields, element)
  parent.encoding, parent.compression = fields.encoding, fields.compression
  parent.chunks, parent.data, parent.data_line = fields.chunks, element.text, element.line
end

function JOIN.chunk(parent, fields, element)
  fields.data, fields.data_line = element.text, element.line
  append(parent, "chunks", fields)
end

---@param element wits.codec.Element
---@return table
local function convert(element, lines)
  local fields = element.attributes
  lines[fields] = element.line
  for _, child in ipairs(element) do
    local join = JOIN[child.tag]
    if join then join(fields, convert(child, lines), child) end
  end
  return fields
end

---@param text string
---@param document wits.map.Document
---@return table
return function(text, document)
  local root, why, line = codec.xml(text, limits.nesting)
  if not root then return refusal.raise(document.path, line, "not valid XML: %s", why) end
  local fields = convert(root, document.lines)
  fields.type = root.tag
  if root.tag == "template" then
    fields.object = fields.objects and fields.objects[1]
    fields.tileset = fields.tilesets and fields.tilesets[1]
  end
  return fields
end
