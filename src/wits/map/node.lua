-- A table from one of Tiled's files, in the shape of its JSON format. Every value is checked as it
-- is taken, and a wrong one is refused with its place. XML has only strings, so they are converted.
local paths = require "wits.paths"
local refusal = require "wits.map.refusal"

---@class wits.map.Document
---@field path string
---@field format "xml"|"json"|"lua"
---@field lines table<table, integer> where tables start, in the formats that tell
---@field text string? of a JSON file, whose parser tells no lines
---@field has_id_member table<table, true> a Lua export's tables with `["id"] =`, as against `id =`

---@class wits.map.Node
---@field fields table
---@field document wits.map.Document
---@field line integer?
---@field label string? such as "layer 'walls'"
local Node = {}
Node.__index = Node

---@param fields table
---@param document wits.map.Document
---@return wits.map.Node
function Node.new(fields, document)
  return setmetatable({ fields = fields, document = document, line = document.lines[fields] }, Node)
end

---@param format string
---@return any never
function Node:refuse(format, ...)
  local label = self.label and self.label .. ": " or ""
  return refusal.raise(self.document.path, self.line, "%s%s", label, format:format(...))
end

local function shown(value)
  if type(value) == "table" then return "a list or table" end
  if type(value) ~= "string" then return tostring(value) end
  return ("'%s'"):format(#value > 40 and value:sub(1, 40) .. "..." or value)
end

---Makes a method that gives a key's value. Without a default, the key must be there.
---@return fun(self: wits.map.Node, key: string|integer, default: any?): any
local function getter(expected, convert)
  return function(self, key, default)
    local value = self.fields[key]
    if value == nil then
      if default == nil then self:refuse("'%s' is missing", key) end
      return default
    end
    local converted = convert(value)
    if converted == nil then self:refuse("'%s' is %s; expected %s", key, shown(value), expected) end
    return converted
  end
end

-- Sums and products of such numbers stay finite and do not wrap round.
local function to_number(value)
  local number = tonumber(value)
  return number and number >= -2 ^ 32 and number <= 2 ^ 32 and number or nil
end

local function to_integer(value)
  local number = to_number(value)
  return number and math.tointeger(number)
end

local function to_size(value)
  local number = to_integer(value)
  return number and number >= 0 and number < 1 << 31 and number or nil
end

local BOOLEANS = { [true] = true, [false] = false, [1] = true, [0] = false }
for value, meaning in pairs { ["1"] = true, ["0"] = false, ["true"] = true, ["false"] = false } do
  BOOLEANS[value] = meaning
end

-- "#AARRGGBB" with the alpha and the sign optional, or the Lua export's { r, g, b [, a] }.
local function to_color(value)
  if type(value) == "table" then
    local color = 0
    for i = 1, 4 do
      local channel = to_size(value[i] or 255)
      if not channel then return nil end
      color = color << 8 | channel & 255
    end
    return color
  end
  local digits = type(value) == "string" and value:match("^#?(%x*)$") or ""
  if #digits == 6 then digits = "ff" .. digits end
  return #digits == 8 and tonumber(digits:sub(3) .. digits:sub(1, 2), 16) or nil
end

Node.number = getter("a number", to_number)
Node.integer = getter("a whole number", to_integer)
Node.size = getter("a whole number from 0", to_size)
Node.color = getter("a colour", to_color)
Node.boolean = getter("true or false", function(value) return BOOLEANS[value] end)
Node.string = getter("text", function(value) return type(value) == "string" and value or nil end)
Node.table = getter("a table", function(value) return type(value) == "table" and value or nil end)

---@param key string
---@return boolean
function Node:has(key) return self.fields[key] ~= nil end

---Where the node's line is not known, takes that of the first property with this text as its value.
---@param value string
function Node:locate_value(value)
  local text = not self.line and self.document.text
  local at = text and text:find('"value"%s*:%s*"' .. value:gsub("%p", "%%%0") .. '"')
  if text and at then self.line = select(2, text:sub(1, at):gsub("\n", "")) + 1 end
end

---A node with other values, whose mistakes are blamed on this one.
---@param fields table
---@return wits.map.Node
function Node:with_fields(fields)
  local node = Node.new(fields, self.document)
  node.line, node.label = node.line or self.line, self.label
  return node
end

---A missing child is an empty one.
---@param key string|integer
---@return wits.map.Node
function Node:child(key) return self:with_fields(self:table(key, {})) end

---@param key string
---@param noun string? what messages call each child
---@return wits.map.Node[]
function Node:children(key, noun)
  local list, children = self:child(key), {}
  for i, fields in ipairs(list.fields) do
    if type(fields) ~= "table" then self:refuse("'%s' holds %s", key, shown(fields)) end
    local child = list:child(i)
    local name = fields.name ~= "" and fields.name or to_integer(fields.id)
    if noun and name then child.label = noun .. " " .. shown(name) end
    children[i] = child
  end
  return children
end

---The file that a key names, which is relative to this node's own file.
---@param key string
---@return string
function Node:path(key)
  local path = self:string(key):gsub("\\", "/")
  return paths.tidy(paths.root(path) and path or (self.document.path:match("^.*/") or "") .. path)
end

return Node
