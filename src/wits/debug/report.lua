-- A scene's report as plain data, fit for the door and for JSON.
local definition = require "wits.scene.definition"
local misuse = require "wits.misuse"
local worlds = require "wits.world"

local DEEPEST = 20
local SIMPLE = { string = true, number = true, boolean = true }

local function simple(value)
  if SIMPLE[type(value)] then return value end
  if misuse.is_a(value, "agent") then return tostring(value) end
  error(("report cannot hold a %s"):format(type(value)), 0)
end

local function plain(value, depth)
  if type(value) ~= "table" or misuse.is_a(value, "agent") then return simple(value) end
  if depth > DEEPEST then error("report holds itself, or tables nested too deeply", 0) end
  local copy, names = {}, {}
  for key, item in next, value do
    local name = tostring(simple(key))
    if names[name] then error(("report has two keys that read '%s'"):format(name), 0) end
    names[name] = true
    copy[simple(key)] = plain(item, depth + 1)
  end
  return copy
end

---Raises at the script's line.
---@param world wits.World
---@return table
return function(world)
  local ok, report = pcall(plain, world:report(), 1)
  if not ok then error(definition.blame(worlds.inner(world).scene.scripts, "report", report), 0) end
  return report --[[@as table]]
end
