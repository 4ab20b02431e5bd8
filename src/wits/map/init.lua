-- Reads a level from a Tiled or Moving AI map.
local Reading = require "wits.map.reading"
local movingai = require "wits.map.movingai"
local refusal = require "wits.map.refusal"
local tiled = require "wits.map.tiled"

local map = {}

---@param path string
---@param reading wits.map.Reading
---@return wits.map.Level
local function read_level(path, reading)
  local text, why = reading:try(path)
  if not text then return refusal.raise(path, nil, "cannot read the map: %s", why) end
  if Reading.extension(path) == "map" then return movingai(path, text) end
  return tiled(Reading.parse(path, text, "map"), reading)
end

---@param path string
---@param read wits.map.Read? gives the bytes of the map and of each file that it names
---@return wits.map.Level? level
---@return string? why "file:line: cause", without the line where none is known
function map.read(path, read) return refusal.catch(read_level, path, Reading.new(read)) end

return map
