-- The objects that the binding leaves to Lua. Those of the scripts and the map are saved by name.
-- Handles that play made, and that are written in Lua, are saved by what they stand for.
local handles = require "wits.handles"
local machines = require "wits.save.machines"
local shape = require "wits.save.shape"
local tables = require "wits.tables"
local worlds = require "wits.world"
local writes = require "wits.save.writes"

local externals = {}

local merged = tables.merged

---A reload keeps a table that an edit has removed, so plain data is saved whole as well as named.
---@param catalog wits.save.Catalog
---@param node wits.save.Node
---@return table?
local function spare_copy(catalog, node)
  local value, fields = node.value, node.fields
  if not fields or handles.kind(value) or catalog.snapshot.weak_fields[value] then return nil end
  if node == catalog.root.children.map or rawequal(value, catalog.scripts.loaded) then
    return nil
  end
  for _, field in next, fields do
    if type(field) == "function" then return nil end
  end
  return { fields = merged(value), metatable = debug.getmetatable(value) }
end

---@param world wits.World
---@return string? kind
---@return any detail
local function describe_made(object, world)
  local kind, data = handles.kind(object), handles.unwrap(object)
  if kind == "wits.machine" then return "machine", machines.describe(data) end
  if kind == "wits.link" and data.world == world then return "link", data.id end
  if kind ~= "wits.sense" and kind ~= "wits.tree" then return nil end
  if rawequal(data, object) then return kind == "wits.sense" and "sense" or "tree", merged(data) end
  return "handle", data
end

---@param object any
---@param names wits.save.NameList
---@param world wits.World
---@return integer? number among the externals; nil if it cannot be saved
---@return any detail a value to save with it
function externals.describe(object, names, world)
  local catalog = names.catalog
  local node = catalog.by_value[object]
  if node and type(object) ~= "thread" then
    local machine = handles.kind(object) == "wits.machine" and handles.unwrap(object)
    local detail = machine and machine.is_edited and machines.describe(machine)
    return names:number_of(node), detail or spare_copy(catalog, node)
  end
  local kind, detail = describe_made(object, world)
  if not kind then return nil end
  table.insert(names.entries, { made = kind })
  return #names.entries, detail
end

---@param object table
---@param fields any
local function fill(object, fields)
  for key, field in next, shape.check(fields, "table") do
    rawset(object, key, field)
  end
end

---@param name string
local function node_remaker(name)
  local metatable = { __name = name }
  return function(object, fields)
    fill(object, fields)
    debug.setmetatable(object, metatable)
  end
end

---Each turns an empty table into what was saved. A later one may need those before it.
---@type { [1]: string, [2]: fun(object: table, detail: any, world: wits.World) }[]
local REMAKERS = {
  { "sense", node_remaker "wits.sense" },
  { "tree", node_remaker "wits.tree" },
  {
    "handle",
    function(object, data)
      local kind = handles.kind(data)
      if kind ~= "wits.sense" and kind ~= "wits.tree" then shape.refuse "a wrong handle" end
      debug.setmetatable(object, debug.getmetatable(handles.wrap(data)))
    end,
  },
  {
    "link",
    function(object, id, world)
      local link = worlds.link_handle(world, shape.check(id, "integer"))
      debug.setmetatable(object, debug.getmetatable(link))
    end,
  },
  { "machine", machines.remake },
}

---Fills in the externals that the scripts did not supply.
---@param entries wits.save.Name[]
---@param nodes table<integer, wits.save.Node> those that they did
---@param links wits.SaveLinks
---@param world wits.World
---@return table<table, integer> lost the number of each one that could not be made again
function externals.remake(entries, nodes, links, world)
  local lost, made = {}, {}
  for number, entry in ipairs(entries) do
    local object, detail = not nodes[number] and links.externals[number], links.details[number]
    if object and entry.made then
      made[entry.made] = made[entry.made] or {}
      table.insert(made[entry.made], number)
    elseif object and shape.check(detail, "table|nil") and not detail.states then
      fill(object, detail.fields)
      writes.set_metatable(object, detail.metatable)
    elseif object then
      lost[object] = number
    end
  end
  for _, remaker in ipairs(REMAKERS) do
    for _, number in ipairs(made[remaker[1]] or {}) do
      remaker[2](links.externals[number], links.details[number], world)
    end
  end
  return lost
end

return externals
