-- What play wrote into the scripts' own tables and variables, and into the map. A save has only the
-- differences from how they were loaded, so that an edit to the rest takes effect.
local handles = require "wits.handles"
local list_merge = require "wits.reload.list_merge"
local shape = require "wits.save.shape"
local snapshots = require "wits.reload.snapshot"

---The changes to one table or variable.
---@class wits.save.Write
---@field name integer its number among the externals
---@field table? table the table itself, whose order of keys is saved along with it
---@field values table what each changed key has now; a variable's only key is 1
---@field before table<any, integer> the digest of what each changed key had
---@field metatable? table|false if that has changed
---@field base? any[] its items as they were loaded, if it is a list whose items have changed
---@field items? any[] and as they are

---@alias wits.save.IsAsSaved fun(digest: integer?, loaded: any): boolean

local writes = {}

local is_identical = snapshots.is_identical
local ordered_pairs = require("wits.sandbox")._G.pairs

---@return boolean
local function is_same(a, b) return is_identical(a, b) and math.type(a) == math.type(b) end

---@return boolean
local function is_position(key) return math.type(key) == "integer" and key > 0 end

---@param catalog wits.save.Catalog
---@param loaded table
---@param current table
---@return wits.save.Write?
local function differences(catalog, loaded, current)
  local write
  local function note(key, value)
    write = write or { values = {}, before = {} }
    write.values[key], write.before[key] = value, catalog.digests:outline(loaded[key])
  end
  for key, value in next, current do
    if not is_same(loaded[key], value) then note(key, value) end
  end
  for key in next, loaded do
    if rawget(current, key) == nil then note(key, nil) end
  end
  return write
end

---@param write wits.save.Write
---@param loaded table
---@param current table
local function note_items(write, loaded, current)
  local base, items = list_merge.items(loaded), list_merge.items(current)
  if not (base and items) then return end
  for key in next, write.before do
    if is_position(key) then
      write.base, write.items, write.before[key], write.values[key] = base, items, nil, nil
    end
  end
end

---@param catalog wits.save.Catalog
---@param node wits.save.Node
---@return wits.save.Write?
local function writes_to_table(catalog, node)
  local value, loaded, kind = node.value, assert(node.fields), handles.kind(node.value)
  if kind and kind ~= "wits.machine" then return nil end
  local write, metatable = differences(catalog, loaded, value), debug.getmetatable(value)
  if write then note_items(write, loaded, value) end
  if not rawequal(metatable, catalog.snapshot.metatables[value]) then
    write = write or { values = {}, before = {} }
    write.metatable = metatable or false
  end
  if write then write.table = value end
  return write
end

---@param catalog wits.save.Catalog
---@param variable wits.save.Variable
---@return wits.save.Write?
local function writes_to_variable(catalog, variable)
  local _, value = debug.getupvalue(variable.fn, variable.index)
  return differences(catalog, { catalog.snapshot:upvalue(variable.fn, variable.index) }, { value })
end

---@param names wits.save.NameList
---@return wits.save.Write[]
function writes.find(names)
  local catalog, found = names.catalog, {}
  if next(catalog.snapshot.weak_fields) then collectgarbage() end -- drops what only they hold
  for _, node in ipairs(catalog.nodes) do
    local write = node.fields and writes_to_table(catalog, node)
      or node.variable and writes_to_variable(catalog, node.variable)
    if write then
      write.name, found[#found + 1] = names:number_of(node), write
    end
  end
  return found
end

---Scripts cannot have finalizers, so the metatable is set while it has none.
---@param value table
---@param metatable table?
function writes.set_metatable(value, metatable)
  local finalizer = metatable and rawget(metatable, "__gc")
  if metatable then rawset(metatable, "__gc", nil) end
  debug.setmetatable(value, metatable)
  if metatable then rawset(metatable, "__gc", finalizer) end
end

---@param write wits.save.Write
---@param node wits.save.Node
local function apply_items(write, node)
  local base, items = write.base or {}, write.items or {}
  local edited = list_merge.items(node.fields)
  if not edited then return end
  local is_same_list = #base == #edited
  for position, item in ipairs(edited) do
    is_same_list = is_same_list and is_identical(item, base[position])
  end
  if not (is_same_list or node.is_data) then items = list_merge.merge(base, items, edited) end
  for position = 1, math.max(#items, #edited) do
    rawset(node.value, position, items[position])
  end
end

---Where play and an edit have both changed a key, the edit wins, except in a table of plain data.
---@param write wits.save.Write
---@param node wits.save.Node
---@param is_as_saved wits.save.IsAsSaved
local function apply_to_table(write, node, is_as_saved)
  local kind = handles.kind(node.value)
  if kind and (kind ~= "wits.machine" or write.metatable ~= nil) then
    shape.refuse "a wrong change"
  end
  if write.items then apply_items(write, node) end
  for key, digest in ordered_pairs(write.before) do
    if node.is_data or is_as_saved(digest, node.fields[key]) then
      rawset(node.value, key, write.values[key])
    end
  end
  if write.metatable ~= nil then writes.set_metatable(node.value, write.metatable or nil) end
end

local WRITE =
  { name = "integer", values = "table", before = "table", base = "table|nil", items = "table|nil" }

---@param list wits.save.Write[]
---@param nodes table<integer, wits.save.Node> by number among the externals
---@param catalog wits.save.Catalog
---@param is_as_saved wits.save.IsAsSaved
---@return wits.save.Write[] # those whose table or variable the scripts still have
function writes.apply(list, nodes, catalog, is_as_saved)
  local applied = {}
  for _, write in ipairs(shape.each(list, "integer", WRITE)) do
    local node = nodes[write.name] or {}
    local variable = node.variable
    if node.fields then
      apply_to_table(write, node, is_as_saved)
    elseif variable then
      local loaded = catalog.snapshot:upvalue(variable.fn, variable.index)
      if is_as_saved(write.before[1], loaded) then
        debug.setupvalue(variable.fn, variable.index, write.values[1])
      end
    end
    applied[#applied + 1] = nodes[write.name] and write
  end
  return applied
end

return writes
