-- `world:save()`: gathers what the Lua half knows of a world, for the binding to write along with
-- the core's state. wits.save.load reads it back.
local Catalog = require "wits.save.catalog"
local addresses = require "wits.scene.addresses"
local digests = require "wits.save.digests"
local externals = require "wits.save.externals"
local handles = require "wits.handles"
local locate = require "wits.save.locate"
local machines = require "wits.save.machines"
local misuse = require "wits.misuse"
local names = require "wits.save.names"
local tables = require "wits.tables"
local writes = require "wits.save.writes"

---Plain data, which is read before the scripts run.
---@class wits.save.Header
---@field options table those of `wits.load` that make the world what it is
---@field had_map_option boolean
---@field late string[] the modules that callbacks required
---@field scripts integer the digest of their text
---@field machines table<string, wits.save.MachineOutline>
---@field defaults table<any, integer> the digest of each param's
---@field externals wits.save.Name[]

local merged = tables.merged
local ordered_pairs = require("wits.sandbox")._G.pairs

---@param value any plain data, which may be the caller's
---@return any
local function deep_copy(value)
  if type(value) ~= "table" then return value end
  local copy = {}
  for key, field in ordered_pairs(value) do
    copy[key] = deep_copy(field)
  end
  return copy
end

---@param scene wits.LoadedScene
---@param catalog wits.save.Catalog
---@param entries wits.save.Name[]
---@return wits.save.Header
local function header_of(scene, catalog, entries)
  local scripts, given, defaults = scene.scripts, scene.options, {}
  for name, value in next, scripts.snapshot:fields_of(scripts.definition.params or {}) do
    if type(name) == "string" then defaults[name] = catalog.digests:outline(value) end
  end
  return {
    options = deep_copy {
      seed = given.seed,
      tick = given.tick,
      bounds = given.bounds,
      cell = given.cell,
      terrain = given.terrain,
      setup = given.setup ~= false,
    },
    had_map_option = given.map ~= nil,
    late = tables.copy(scripts.late),
    scripts = digests.scripts(scripts),
    machines = machines.outlines(catalog),
    defaults = defaults,
    externals = entries,
  }
end

---The binding adds the values that the core holds, and the machines in use.
---@param scene wits.LoadedScene
---@param list wits.save.NameList
---@param shown table<any, integer> the addresses that play has been shown
---@return table
local function root_of(scene, list, shown)
  local root = {
    world = merged(scene.world),
    overrides = merged(scene.options.params or {}),
    writes = writes.find(list),
    input = scene.internals.input:save(),
    last_address = addresses.count(scene.scripts.addresses),
    edited = {},
    shown = {}, -- objects of the scripts, listed so that they keep their addresses
  }
  if rawequal(root.world.map, (scene.internals.level or {}).map) then root.world.map = nil end
  for _, machine in ipairs(scene.machines) do
    if machine.is_edited then table.insert(root.edited, machine.handle) end
  end
  for _, node in ipairs(next(shown) and list.catalog.nodes or {}) do
    if shown[node.value] and type(node.value) ~= "thread" then
      table.insert(root.shown, node.value)
    end
  end
  return root
end

---@param object any
---@return string
local function why_not(object)
  if type(object) == "thread" then return "it is a coroutine" end
  if handles.kind(object) then return "it belongs to another world" end
  if type(object) ~= "function" then return "it is a userdata" end
  local where = misuse.where_defined(object)
  return "it is a function that was made during play" .. (where and ", at " .. where or "")
end

---@param value any one that the scripts made as they loaded
---@param catalog wits.save.Catalog
---@return string? # what it is, if it has run since and so is more than its name says
local function has_run(value, catalog)
  if type(value) == "function" and not catalog.snapshot.upvalues[value] then
    value = select(2, debug.getupvalue(value, 1)) -- the coroutine of `coroutine.wrap`
  end
  if type(value) == "thread" then
    local has_started = debug.getinfo(value, 0) or coroutine.status(value) == "dead"
    return has_started and "a coroutine" or nil
  end
  local is_world = handles.kind(value) == "wits.world" and value ~= catalog.scripts.scene.world
  return is_world and value:ticks() > 0 and "another world" or nil
end

---@param list wits.save.NameList
---@return string? reason
local function check_scripts(list)
  for _, node in ipairs(list.catalog.nodes) do
    local what = not node.fields and has_run(node.value, list.catalog)
    if what then
      return ("cannot save %s: it is %s"):format(
        names.text(list.entries, list:number_of(node)),
        what
      )
    end
  end
end

---@param scene wits.LoadedScene
---@return string? save
---@return string? reason
return function(scene)
  local internals = scene.internals
  if internals.core.busy() then return nil, "a world can be saved only between ticks" end
  local catalog = Catalog.of(scene)
  local list, shown, by_index = names.list(catalog), addresses.of_run(scene.scripts.addresses), {}
  local reason = check_scripts(list)
  if reason then return nil, reason end
  for position, entry in ipairs(internals.machines.list) do
    by_index[position] = entry.machine.handle
  end
  local root = root_of(scene, list, shown)
  local save, culprit, places =
    internals.core.write_save(header_of(scene, catalog, list.entries), root, {
      externals = catalog.by_value,
      addresses = shown,
      describe = function(object) return externals.describe(object, list, scene.world) end,
    }, by_index)
  if not places then return save, culprit end
  local place = locate({ [culprit] = true }, root, places, list.entries, catalog)
  return nil, ("cannot save %s: %s"):format(place or "a value", why_not(culprit))
end
