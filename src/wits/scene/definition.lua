-- Checks what a scene's main script returns, and the caller's overrides of its params.
local misuse = require "wits.misuse"
local tables = require "wits.tables"
local worlds = require "wits.world"

local definition = {}

local KEYS = {
  params = "table",
  world = "table",
  setup = "function",
  loaded = "function",
  update = "function",
  draw = "function",
  report = "function",
  always = "table",
  sometimes = "table",
  novelty = "function",
}

-- Only the host knows whether someone is there to play.
local WORLD_KEYS = tables.merged(worlds.keys)
WORLD_KEYS.interactive = nil

local ordered_pairs = require("wits.sandbox")._G.pairs

---A table has no line, so this takes the last one that assigns `key`, or else the last `return`.
---@param scripts wits.scene.Scripts
---@param key any
---@param why string
---@return string message
function definition.blame(scripts, key, why)
  local name = scripts.scene.name
  local text = scripts.chunks["@" .. name].text
  local assignment = "^.*()%f[%w_]" .. tostring(key):gsub("%p", "%%%0") .. "%s*="
  local position = text:match(assignment) or text:match "^.*()%f[%w_]return%f[^%w_]" or 1
  local _, breaks = text:sub(1, position):gsub("\n", "")
  return ("%s:%d: %s"):format(name, breaks + 1, why)
end

---@param types table<string, string>
---@param what string
---@return any key at fault
---@return string? why
local function find_mistake(given, types, what)
  if getmetatable(given) then return what, ("the %ss must be in a plain table"):format(what) end
  for key, value in ordered_pairs(given) do
    if not types[key] then return key, misuse.unknown(what, tostring(key), misuse.keys(types)) end
    if not types[key]:find(type(value), 1, true) then
      return key, ("%s '%s' must be a %s, not a %s"):format(what, key, types[key], type(value))
    end
  end
end

---@param key "always"|"sometimes"
---@return any key at fault
---@return string? why
local function find_bad_property(given, key)
  for name, test in ordered_pairs(given[key] or {}) do
    if type(name) ~= "string" then
      return key, ('each of %s needs a name, as in ["the door is shut"] = function'):format(key)
    elseif type(test) ~= "function" then
      return key, ("%s '%s' must be a function, not a %s"):format(key, name, type(test))
    end
  end
end

---@param scripts wits.scene.Scripts
---@return string? message
function definition.check(scripts)
  local given = scripts.definition
  if type(given) ~= "table" or getmetatable(given) then
    local why = "a scene must return a plain table, such as { setup = function(world) end }"
    return definition.blame(scripts, "return", why)
  end
  local key, why = find_mistake(given, KEYS, "scene key")
  if not why then
    key, why = find_mistake(given.world or {}, WORLD_KEYS, "world key")
  end
  for _, kind in ipairs { "always", "sometimes" } do
    if why then break end
    key, why = find_bad_property(given, kind)
  end
  return why and definition.blame(scripts, key, why)
end

---@param declared table
---@param overrides table
function definition.check_overrides(declared, overrides)
  for name, value in ordered_pairs(overrides) do
    local default = rawget(declared, name)
    if default == nil then
      misuse.raise("%s", misuse.unknown("param", tostring(name), misuse.keys(declared)))
    elseif type(value) ~= type(default) then
      misuse.raise("param '%s' must be a %s, not a %s", name, type(default), type(value))
    end
  end
end

return definition
