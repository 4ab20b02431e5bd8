-- Makes Lua's standard functions accept a scene's tables. LuaJIT's own ignore metamethods, so they
-- are wrapped, as compat-5.3 does it. Every other value goes straight to the original.
-- luacheck: globals _G table
local PACKAGE = (...):match "^.*%."
local Handles = require(PACKAGE .. "handles") ---@type wits.jit.Handles
local Runtime = require(PACKAGE .. "runtime") ---@type wits.jit.Runtime
local proxies = require(PACKAGE .. "proxies")

local type, is_shared = type, proxies.is_shared

---@param value any
---@return boolean whether it is a table of the scene's, an agent or a world
local function has_fields(value) return Handles.is_proxy(value) and type(value) ~= "function" end

---For each table, the keys as they were when `next` began on it, and their places.
---@type table<any, { keys: any[], places: table<any, integer> }>
local traversals = setmetatable({}, { __mode = "k" })

local function begin_traversal(proxy)
  local keys, places = {}, {}
  for key in proxies.pairs(proxy) do
    keys[#keys + 1] = key
    places[key] = #keys
  end
  return { keys = keys, places = places }
end

local function next_field(proxy, key)
  local traversal, is_first = traversals[proxy], rawequal(key, nil)
  if is_first or not (traversal and traversal.places[key]) then
    traversal = begin_traversal(proxy)
  end
  local place = is_first and 0 or traversal.places[key] or Runtime.raise "invalid key to 'next'"
  for i = place + 1, #traversal.keys do
    local value = proxy[traversal.keys[i]]
    if not rawequal(value, nil) then
      traversals[proxy] = traversal
      return traversal.keys[i], value
    end
  end
  traversals[proxy] = nil
  return nil
end

local function to_list(shared)
  local list = {}
  for key, value in proxies.pairs(shared) do
    list[key] = value
  end
  return list
end

---@param owner table
---@param name string
---@param applies fun(value: any): boolean to the first argument
---@param replacement? function by default, the original on a shallow copy
local function extend(owner, name, applies, replacement)
  local original = owner[name]
  if not original then return end
  replacement = replacement or function(shared, ...) return original(to_list(shared), ...) end
  owner[name] = function(...)
    if applies((...)) then return replacement(...) end
    return original(...)
  end
end

local sort = table.sort

local function sort_shared(shared, precedes)
  local list = to_list(shared)
  sort(list, precedes)
  for i = 1, #list do
    shared[i] = list[i]
  end
end

local function insert(shared, ...)
  local place, value = ...
  local last = #shared
  if select("#", ...) == 1 then
    place, value = last + 1, ...
  end
  for i = last, place, -1 do
    shared[i + 1] = shared[i]
  end
  shared[place] = value
end

local function remove(shared, place)
  local last = #shared
  place = place or last
  if place < 1 or place > last then return end
  local removed = shared[place]
  for i = place, last - 1 do
    shared[i] = shared[i + 1]
  end
  shared[last] = nil
  return removed
end

extend(_G, "type", is_shared, function() return "table" end)
extend(_G, "pairs", has_fields, proxies.pairs)
extend(_G, "next", has_fields, next_field)
extend(_G, "unpack", is_shared)
extend(table, "unpack", is_shared)
extend(table, "concat", is_shared)
extend(table, "sort", is_shared, sort_shared)
extend(table, "insert", is_shared, insert)
extend(table, "remove", is_shared, remove)
