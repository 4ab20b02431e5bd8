-- The values that loading left behind: a shallow copy of each table that the scripts can reach, and
-- of each function's upvalues. Callbacks go on to change the originals.
local handles = require "wits.handles"

---@class wits.reload.Snapshot
---@field chunks table<string, any> the scripts' chunk names
---@field foreign table<any, true> the host's tables
---@field foreign_functions table<function, true> those among the host's globals
---@field fields table<table, table>
---@field weak_fields table<table, table> the copies of weak tables, which are weak too
---@field metatables table<table, table>
---@field upvalues table<function, any[]>
local Snapshot = {}
Snapshot.__index = Snapshot

local snapshots = {}

local getmetatable, next, rawequal, type = debug.getmetatable, next, rawequal, type
local unwrap, kind = handles.unwrap, handles.kind

local IS_OBJECT = { table = true, ["function"] = true, thread = true, userdata = true }
snapshots.IS_OBJECT = IS_OBJECT

local NONE = {}
local HOSTS_GLOBALS = debug.getregistry()[2] -- LUA_RIDX_GLOBALS

-- Stands for a table's metatable among its keys.
local METATABLE = {}
snapshots.METATABLE = METATABLE

---Like `rawequal`, but NaN is itself.
---@return boolean
local function is_identical(a, b)
  if type(a) == "number" and a ~= a then return type(b) == "number" and b ~= b end
  return rawequal(a, b)
end
snapshots.is_identical = is_identical

-- A reload never looks inside these.
local SEALED = { ["wits.agent"] = true, ["wits.world"] = true }

---What a snapshot copies: the fields that scripts put on a machine, or what another handle wraps.
---@param value table
---@return table
local function content(value) return kind(value) == "wits.machine" and value or unwrap(value) end

---@param chunks table<string, any>
---@param host_globals table
---@return wits.reload.Snapshot
function snapshots.new(chunks, host_globals)
  local foreign, functions = {}, {}
  for _, value in pairs(host_globals) do
    if type(value) == "table" then foreign[value] = true end
    for _, field in next, foreign[value] and value or { value } do
      if type(field) == "function" then functions[field] = true end
    end
  end
  local self = { chunks = chunks, foreign = foreign, fields = {}, metatables = {}, upvalues = {} }
  self.weak_fields, self.foreign_functions = {}, functions
  return setmetatable(self, Snapshot)
end

---An empty snapshot, through which every value reads as it is now.
---@return wits.reload.Snapshot
function Snapshot:live()
  local live = snapshots.new(self.chunks, {})
  live.foreign_functions = self.foreign_functions
  return live
end

---The name of its chunk is not enough, since a host too may have a main.lua.
---@param fn function
---@return boolean
function Snapshot:is_script(fn)
  if self.upvalues[fn] then return true end
  local info = debug.getinfo(fn, "Su")
  if self.foreign_functions[fn] or not self.chunks[info.source] then return false end
  for index = 1, info.nups do
    local name, value = debug.getupvalue(fn, index)
    if name == "_ENV" and rawequal(value, HOSTS_GLOBALS) then return false end
  end
  return true
end

---@param value table
---@return table
function Snapshot:fields_of(value) return self.fields[value] or unwrap(value) end

---@param value table
---@return table?
function Snapshot:metatable_of(value)
  if self.fields[value] then return self.metatables[value] end
  return getmetatable(value)
end

---@param fn function
---@param index integer
---@return any
function Snapshot:upvalue(fn, index)
  local values = self.upvalues[fn]
  if values then return values[index] end
  return (select(2, debug.getupvalue(fn, index)))
end

---A value's plain content, one level deep.
---@param value any
---@return string
function Snapshot:outline(value)
  if type(value) ~= "table" then
    return IS_OBJECT[type(value)] and type(value) or tostring(value)
  end
  if kind(value) == "wits.machine" then return value.name end
  local parts = {}
  for key, field in next, self:fields_of(value) do
    if not (IS_OBJECT[type(key)] or IS_OBJECT[type(field)]) then
      parts[#parts + 1] = tostring(key) .. "=" .. tostring(field)
    end
  end
  table.sort(parts)
  return table.concat(parts, ",")
end

---A class has methods, serves as a metatable, or can be called.
---@param value any
---@return boolean
function Snapshot:is_class(value)
  local fields = self.fields[value]
  if not fields then return false end
  for key, field in next, fields do
    if key == "__index" or type(field) == "function" then return true end
  end
  local metatable = self.metatables[value]
  local events = self.fields[metatable]
  return events ~= nil and events.__call ~= nil and not rawequal(events.__index, metatable)
end

---@param value table one of the snapshot's
---@return table
function Snapshot:loaded_fields(value) return self.weak_fields[value] or self.fields[value] end

---@param value table one of the snapshot's
---@param key any or `METATABLE`
---@return any
function Snapshot:loaded_value(value, key)
  if rawequal(key, METATABLE) then return self.metatables[value] end
  return self:loaded_fields(value)[key]
end

---@param value table one of the snapshot's
---@return any[] keys added, changed or removed since loading, in no order; `METATABLE` may be one
function Snapshot:changed_keys(value)
  local copy, keys = self:loaded_fields(value), {}
  if not rawequal(getmetatable(value), self.metatables[value]) then keys[1] = METATABLE end
  value = content(value)
  for key, field in next, value do
    local loaded = copy[key]
    if not (rawequal(loaded, field) or is_identical(loaded, field)) then keys[#keys + 1] = key end
  end
  for key in next, copy do
    if rawget(value, key) == nil then keys[#keys + 1] = key end
  end
  return keys
end

---Visits the tables that one led to when it was loaded: its keys, values and metatable, and those
---that an `__index` function inherits from.
---@param value table one of the snapshot's
---@param visit fun(nested: table, holder: table)
function Snapshot:each_nested(value, visit)
  local fields, copy = self.fields, self:loaded_fields(value)
  for key, field in next, copy do
    if fields[key] then visit(key, value) end
    if fields[field] then visit(field, value) end
  end
  for _, upvalue in next, self.upvalues[copy.__index] or NONE do
    if fields[upvalue] and not rawequal(rawget(upvalue, "_G"), upvalue) then
      visit(upvalue, value)
    end
  end
  if fields[self.metatables[value]] then visit(self.metatables[value], value) end
end

---@return table<table, true> # the tables written to since loading, and all that lead to one
function Snapshot:altered()
  local altered, pending, holders, fields = {}, {}, {}, self.fields
  local function link(value, holder)
    if holders[value] then return table.insert(holders[value], holder) end
    holders[value] = { holder }
  end
  for value in next, fields do
    if self:changed_keys(value)[1] ~= nil then pending[#pending + 1] = value end
  end
  for value in next, pending[1] and fields or NONE do
    self:each_nested(value, link)
  end
  while pending[1] do
    local value = table.remove(pending)
    local above = not altered[value] and holders[value] or NONE
    altered[value] = true
    table.move(above, 1, #above, #pending + 1, pending)
  end
  return altered
end

---@param value table
---@param visit fun(value: any)
function Snapshot:copy_table(value, visit)
  local name, metatable = kind(value), getmetatable(value)
  if SEALED[name] or self.foreign[value] then return end
  local copy = {}
  self.fields[value], self.metatables[value] = copy, metatable
  if not name then visit(metatable) end
  local mode = metatable and rawget(metatable, "__mode")
  if mode then -- its content comes and goes, and the snapshot must not keep it alive
    copy = setmetatable({}, { __mode = mode })
    self.weak_fields[value] = copy
  end
  for key, field in next, content(value) do
    copy[key] = field
    if not mode then
      visit(key)
      visit(field)
    end
  end
end

---@param fn function
---@param visit fun(value: any)
function Snapshot:copy_upvalues(fn, visit)
  if not self:is_script(fn) then return end
  local values = {}
  self.upvalues[fn] = values
  for index = 1, debug.getinfo(fn, "u").nups do
    values[index] = select(2, debug.getupvalue(fn, index))
    visit(values[index])
  end
end

---Takes in a field that was set by a module which a callback required, as if loading had set it.
---@param holder table
---@param key any
function Snapshot:amend(holder, key)
  local copy = self.fields[holder]
  if copy then copy[key] = rawget(holder, key) end
end

---Adds whatever can be reached from `roots` and is not in the snapshot yet.
---@param roots any[]
function Snapshot:add(roots)
  local pending, count = {}, 0
  local function visit(value)
    local what = type(value)
    if what == "table" or what == "function" then
      count = count + 1
      pending[count] = value
    end
  end
  for _, root in next, roots do
    visit(root)
  end
  while count > 0 do
    local value = pending[count]
    count = count - 1
    if type(value) == "table" then
      if not self.fields[value] then self:copy_table(value, visit) end
    elseif not self.upvalues[value] then
      self:copy_upvalues(value, visit)
    end
  end
end

return snapshots
