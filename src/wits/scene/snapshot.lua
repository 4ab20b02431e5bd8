-- The values that loading left behind: a shallow copy of each table that the scripts can reach, and
-- of each function's upvalues. Callbacks go on to change the originals.
local handles = require "wits.handles"

---@class wits.scene.Snapshot
---@field chunks table<string, any> the scripts' chunk names
---@field foreign table<any, true> the host's tables
---@field fields table<table, table>
---@field metatables table<table, table>
---@field upvalues table<function, any[]>
local Snapshot = {}
Snapshot.__index = Snapshot

local snapshots = {}

local getmetatable, next, type = debug.getmetatable, next, type
local inside, kind = handles.inside, handles.kind

local IS_OBJECT = { table = true, ["function"] = true, thread = true, userdata = true }
snapshots.IS_OBJECT = IS_OBJECT

-- A reload never looks inside these.
local SEALED = { ["wits.agent"] = true, ["wits.world"] = true, ["wits.machine"] = true }

---@param chunks table<string, any>
---@param host_globals table
---@return wits.scene.Snapshot
function snapshots.new(chunks, host_globals)
  local foreign = {}
  for _, value in pairs(host_globals) do
    if type(value) == "table" then foreign[value] = true end
  end
  local self = { chunks = chunks, foreign = foreign, fields = {}, metatables = {}, upvalues = {} }
  return setmetatable(self, Snapshot)
end

---A snapshot with nothing in it, which so shows everything as it is now.
---@return wits.scene.Snapshot
function Snapshot:present() return snapshots.new(self.chunks, {}) end

---@param fn function
---@return boolean
function Snapshot:is_script(fn)
  return self.upvalues[fn] ~= nil or self.chunks[debug.getinfo(fn, "S").source] ~= nil
end

---@param value table
---@return table
function Snapshot:fields_of(value) return self.fields[value] or inside(value) end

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

---@param value table one of the snapshot's
---@return boolean
function Snapshot:was_written_to(value)
  local copy, metatable = self.fields[value], getmetatable(value)
  if not rawequal(metatable, self.metatables[value]) then return true end
  if metatable and rawget(metatable, "__mode") then return false end
  value = inside(value)
  for key, field in next, value do
    if not rawequal(copy[key], field) then return true end
  end
  for key in next, copy do
    if rawget(value, key) == nil then return true end
  end
  return false
end

---@return table<table, true> # the tables written to since loading, and all that lead to one
function Snapshot:altered()
  local altered, pending, holders = {}, {}, {}
  for value, copy in next, self.fields do
    if self:was_written_to(value) then pending[#pending + 1] = value end
    for _, field in next, copy do
      if self.fields[field] then
        holders[field] = holders[field] or {}
        table.insert(holders[field], value)
      end
    end
  end
  while pending[1] do
    local value = table.remove(pending)
    local above = not altered[value] and holders[value] or {}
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
  if metatable and rawget(metatable, "__mode") then return end -- its content comes and goes
  for key, field in next, inside(value) do
    copy[key] = field
    visit(key)
    visit(field)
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
