-- One reading of a map: the files that it draws on, and what is left of its limits.
local limits = require "wits.map.limits"
local refusal = require "wits.map.refusal"

---@alias wits.map.Read fun(path: string): string?, string?

---@class wits.map.Reading
---@field read wits.map.Read
---@field left table<string, integer>
---@field loaded table<string, table<string, any>> by kind, then path
---@field terrains wits.Terrain[] those that the world declares
---@field tile_width integer the map's pixels in a cell
---@field tile_height integer
local Reading = {}
Reading.__index = Reading

-- stylua: ignore
local FORMATS = {
  tmx = "xml", tsx = "xml", tx = "xml", xml = "xml",
  tmj = "json", tsj = "json", tj = "json", json = "json",
  lua = "lua",
}

local TOO_LARGE = ("it is larger than the limit of %d MiB"):format(limits.file >> 20)

---@type wits.map.Read
function Reading.from_disk(path)
  local file <close>, why = io.open(path, "rb")
  if not file then return nil, why end
  local _, unreadable = file:read(0)
  local size, unseekable = file:seek("end")
  if unreadable or not size then return nil, unreadable or unseekable end
  if size > limits.file then return nil, TOO_LARGE end
  file:seek("set")
  return file:read(size) or ""
end

---@param read wits.map.Read?
---@param terrains wits.Terrain[]?
---@return wits.map.Reading
function Reading.new(read, terrains)
  return setmetatable({
    read = read or Reading.from_disk,
    terrains = terrains or {},
    left = setmetatable({}, { __index = limits.totals }),
    loaded = { tileset = {}, template = {} },
  }, Reading)
end

---@param path string
---@return string
function Reading.extension(path) return (path:match("%.(%w+)$") or ""):lower() end

---@param path string
---@return string? text
---@return string? why
function Reading:try(path)
  local text, why = self.read(path)
  if not text then
    why = tostring(why or "no such file")
    return nil, why:sub(1, #path + 2) == path .. ": " and why:sub(#path + 3) or why
  end
  if #text > limits.file then return nil, TOO_LARGE end
  if text == "" then return nil, "the file is empty" end
  return text:sub(1, 3) == "\u{feff}" and text:sub(4) or text
end

---@param path string
---@param text string
---@param kind string "map", "tileset" or "template"
---@return wits.map.Node
function Reading.parse(path, text, kind)
  local format = FORMATS[Reading.extension(path)]
  if not format then
    local known = kind == "map" and ".tmx, .tmj, .json, .lua or .map" or "that Tiled gives it"
    refusal.raise(path, nil, "expected a %s with the extension %s", kind, known)
  end
  local document = { path = path, format = format, lines = {}, has_id_member = {} }
  local Node = require "wits.map.node"
  local root = Node.new(require("wits.map." .. format)(text, document), document)
  local found = root:string("type", kind)
  if found ~= kind then root:refuse("expected a Tiled %s, found '%s'", kind, found) end
  return root
end

---Builds something from the file that a node's key names, once for each file.
---@generic T
---@param kind "tileset"|"template"
---@param node wits.map.Node
---@param key string
---@param build fun(root: wits.map.Node, reading: wits.map.Reading): T
---@return T
function Reading:load(kind, node, key, build)
  local path, loaded = node:path(key), self.loaded[kind]
  if not loaded[path] then
    local text, why = self:try(path)
    if not text then return node:refuse("cannot read the %s %s: %s", kind, path, why) end
    loaded[path] = build(Reading.parse(path, text, kind), self)
  end
  return loaded[path]
end

---@param node wits.map.Node takes the blame
---@param total string a key of `limits.totals`
---@param amount number
function Reading:spend(node, total, amount)
  self.left[total] = self.left[total] - math.ceil(amount)
  if self.left[total] < 0 then
    node:refuse("the map has more than the limit of %d %s", limits.totals[total], total)
  end
end

return Reading
