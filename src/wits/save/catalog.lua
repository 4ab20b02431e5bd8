-- Names all that a load of the scripts made, and all that is in the map, by the paths that lead to
-- it. These are the paths by which a reload matches old objects with new. They form a graph of
-- tables, functions and module-level variables, whose edges are steps such as ".name".
local digests = require "wits.save.digests"
local handles = require "wits.handles"
local snapshots = require "wits.reload.snapshot"
local tables = require "wits.tables"

---@class wits.save.Variable
---@field fn function one that uses it
---@field index integer among that function's upvalues
---@field name string as in "main.lua:count"

---@class wits.save.Node
---@field value any the object, unless it is a variable
---@field variable? wits.save.Variable
---@field order integer of discovery
---@field ways any[] parents and steps by turns. Each parent was found before the node was.
---@field children? table<string|integer, wits.save.Node> by step
---@field fields? table a table's, as they were when it was loaded or read
---@field is_data? boolean whether it is no part of an export, a class or the map

---@class wits.save.Catalog
---@field root wits.save.Node
---@field nodes wits.save.Node[] in order of discovery
---@field by_value table<any, wits.save.Node>
---@field scripts wits.scene.Scripts
---@field snapshot wits.reload.Snapshot
---@field map_copies wits.MapCopies
---@field digests wits.save.Digests
---@field private late integer how many modules had been required late
---@field private variables table<lightuserdata, wits.save.Node> by `debug.upvalueid`
---@field private host_tables table<table, true> those inside its globals that have been looked into
---@field private followed integer how many nodes have been looked into
local Catalog = {}
Catalog.__index = Catalog

local IS_OBJECT = snapshots.IS_OBJECT
Catalog.MOST_WAYS = 3
local HOST_DEPTH = 2
local NONE = {}
local ordered_pairs = require("wits.sandbox")._G.pairs

---@param parent wits.save.Node
---@param step string|integer
---@param node wits.save.Node
local function link(parent, step, node)
  parent.children = parent.children or {}
  parent.children[step] = node
  local ways = node.ways
  if parent.order < node.order and #ways < 2 * Catalog.MOST_WAYS then
    ways[#ways + 1], ways[#ways + 2] = parent, step
  end
end

---@private
---@param node table
---@return wits.save.Node
function Catalog:new_node(node)
  node.order, node.ways = #self.nodes + 1, {}
  self.nodes[node.order] = node
  return node
end

---@private
---@param parent wits.save.Node
---@param step string|integer
---@param is_data boolean?
function Catalog:add(parent, step, value, is_data)
  if not IS_OBJECT[type(value)] then return end
  local node = self.by_value[value]
  local kind = handles.kind(value)
  if kind == "wits.agent" or kind == "wits.timer" or kind == "wits.claim" then return end
  if not node then
    node = self:new_node { value = value }
    node.fields = self.snapshot.fields[value] and self.snapshot:loaded_fields(value)
      or self.map_copies[value]
    node.is_data = is_data and not self.snapshot:is_class(value)
    self.by_value[value] = node
  elseif kind == "wits.machine" then
    return -- its name decides
  end
  link(parent, step, node)
end

---A position in a list stays a number, because an edit may move the item.
---@return string|integer
local function step_to(key)
  if math.type(key) == "integer" then return key end
  return type(key) == "string" and "." .. key or ("[%q]"):format(key)
end

---@private
---@param node wits.save.Node
function Catalog:follow_table(node)
  local is_data = node.is_data or rawequal(node.value, self.scripts.globals)
  local object_keys = 0
  if not self.snapshot.weak_fields[node.value] then
    for key, field in ordered_pairs(node.fields) do
      if IS_OBJECT[type(key)] then
        object_keys = object_keys + 1
        self:add(node, ("<key %d>"):format(object_keys), key, is_data)
        self:add(node, ("<value %d>"):format(object_keys), field, is_data)
      elseif IS_OBJECT[type(field)] then
        self:add(node, step_to(key), field, is_data)
      end
    end
  end
  if not handles.kind(node.value) then
    self:add(node, "<metatable>", self.snapshot.metatables[node.value])
  end
end

---@private
---@param node wits.save.Node
function Catalog:follow_function(node)
  local fn = node.value
  local info = debug.getinfo(fn, "Su")
  for index = 1, info.nups do
    local id, name = debug.upvalueid(fn, index), debug.getupvalue(fn, index)
    local variable = { fn = fn, index = index, name = info.short_src .. ":" .. name }
    self.variables[id] = self.variables[id] or self:new_node { variable = variable }
    link(node, ":" .. name, self.variables[id])
  end
end

---The host's tables go on changing, so only the code and the classes in them have names.
---@private
---@param node wits.save.Node
---@param fields table
---@param depth integer how many more tables to go down through
function Catalog:follow_host_table(node, fields, depth)
  for key, field in ordered_pairs(tables.merged(fields)) do
    local what = type(key) == "string" and type(field)
    if what == "function" or what == "userdata" then
      self:add(node, step_to(key), field)
    elseif what == "table" and not self.host_tables[field] and not handles.kind(field) then
      if rawget(field, "__index") ~= nil then
        self.host_tables[field] = true
        self:add(node, step_to(key), field)
        self:follow_host_table(self.by_value[field], field, 0)
      elseif depth > 0 then
        self.host_tables[field] = true
        local namespace = self:new_node {}
        link(node, step_to(key), namespace)
        self:follow_host_table(namespace, field, depth - 1)
      end
    end
  end
end

---Looks into the nodes that are waiting, and into those that they lead to: breadth first.
---@private
function Catalog:follow()
  local snapshot = self.snapshot
  while self.nodes[self.followed + 1] do
    self.followed = self.followed + 1
    local node = self.nodes[self.followed]
    if node.fields then
      self:follow_table(node)
    elseif node.variable then
      self:add(node, "=", snapshot:upvalue(node.variable.fn, node.variable.index), true)
    elseif snapshot.upvalues[node.value] then
      self:follow_function(node)
    elseif snapshot.foreign[node.value] then
      self:follow_host_table(node, node.value, HOST_DEPTH)
    end
  end
end

---@private
---@param machine wits.Blueprint
function Catalog:add_machine(machine)
  local loaded, node = assert(machine.as_loaded), self:new_node {}
  link(self.root, "definition of " .. machine.name, node)
  for _, state in ipairs(loaded.states) do
    self:add(node, step_to(state.name), state)
  end
  self:add(node, "<edges>", loaded.edges)
  self:add(node, "<perceptions>", loaded.perceptions)
end

---@private
---@param step string
---@param functions table<string, any>
function Catalog:add_library(step, functions)
  local node = self:new_node {}
  link(self.root, step, node)
  for name, fn in ordered_pairs(functions) do
    if type(fn) == "function" then self:add(node, step_to(name), fn) end
  end
end

---A local goes first by its file and its name, unless it has a namesake.
---@private
function Catalog:name_variables()
  local by_name = {}
  for _, node in next, self.variables do
    by_name[node.variable.name] = by_name[node.variable.name] == nil and node
  end
  for name, node in next, by_name do
    if node then
      local ways = node.ways
      node.ways = {}
      link(self.root, "local " .. name, node)
      table.move(ways, 1, 2, 3, node.ways) -- for when it has moved to another file
    end
  end
end

---@private
---@param internals wits.Internals
function Catalog:fill(internals)
  local root, scripts = self.root, self.scripts
  self:add(root, "world", internals.world)
  self:add(root, "map", internals.level and internals.level.map)
  for _, machine in ipairs(scripts.machines) do
    self:add(root, "machine " .. machine.name, machine.handle)
  end
  self:add(root, "modules", scripts.loaded)
  self:add(root, "scene", scripts.definition)
  self:add(root, "globals", scripts.globals)
  for _, machine in ipairs(scripts.machines) do
    self:add_machine(machine)
  end
  self:follow()
  self:add_library("agent methods", internals.core.agent_methods())
  self:add_library("world methods", debug.getmetatable(internals.world).__index)
  self:add_library("wits", require "wits")
  self:add_library("wits.sense", require "wits.machine.sense")
  self:add_library("wits.tree", require "wits.machine.tree")
  self:name_variables()
end

---The catalog of the scripts and the map that a scene has now.
---@param scene wits.LoadedScene
---@return wits.save.Catalog
function Catalog.of(scene)
  local scripts, self = scene.scripts, scene.catalog
  if self and self.late == #scripts.late then return self end
  self = setmetatable({
    root = { order = 0, ways = {} },
    nodes = {},
    by_value = {},
    variables = {},
    host_tables = setmetatable({}, { __mode = "k" }),
    followed = 0,
    late = #scripts.late,
    scripts = scripts,
    snapshot = scripts.snapshot,
    map_copies = scene.internals.map_copies or NONE,
    digests = digests.new(scripts.snapshot),
  }, Catalog)
  self:fill(scene.internals)
  scene.catalog = self
  return self
end

---What tells apart the items of a list, wherever they stand.
---@param node wits.save.Node
---@return integer[]
---@return boolean is_exact true of the map's objects and layers, which go by id and by name
function Catalog:signatures(node)
  local signatures, is_exact = {}, false
  for position, item in ipairs(node.fields or NONE) do
    local in_map = self.map_copies[item] or NONE
    local identity = in_map.id or in_map.name
    signatures[position], is_exact = self.digests:outline(identity or item), identity ~= nil
  end
  return signatures, is_exact
end

return Catalog
