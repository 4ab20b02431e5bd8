-- Finds, by name, the module-level variables and fields that the run has changed, so that a reload
-- can say which of them it reset.
local snapshots = require "wits.reload.snapshot"

---@class wits.reload.Resets
---@field snapshot wits.reload.Snapshot
---@field variables string[] the locals and globals that the run assigned to
---@field names table<table, string> of the tables that the run wrote to, at any depth
---@field keys table<table, any[]> what it changed in each
local Resets = {}
Resets.__index = Resets

local filter = require("wits.tables").filter
local ordered_pairs = require("wits.sandbox")._G.pairs

local MOST_KEYS = 3 -- a table with more changes is named as a whole
local LONGEST_NAME = 60 -- bytes; what lies deeper goes by the name of the table that holds it

---@return boolean
local function is_identifier(key)
  if type(key) ~= "string" then return false end
  return key:find "^[%a_][%w_]*$" ~= nil
end

---@param name string a table's
---@return string
local function field_name(name, key)
  return is_identifier(key) and #name + #key < LONGEST_NAME and name .. "." .. key or name
end

---@param name string a table's
---@return string name of a table inside it
local function nested_name(name, key)
  if is_identifier(key) or #name > LONGEST_NAME then return field_name(name, key) end
  return name .. "[...]"
end

---@alias wits.reload.Root { name: string, value: any }

---Notes the locals that were assigned to.
---@param altered table<table, true>
---@return wits.reload.Root[] # the locals whose tables were written to, in order of name
function Resets:find_locals(altered)
  local roots = {}
  for fn, values in next, self.snapshot.upvalues do
    for index = 1, math.maxinteger do
      local name, value = debug.getupvalue(fn, index)
      if not name then break end
      if not snapshots.is_identical(value, values[index]) then
        table.insert(self.variables, name)
      elseif altered[value] and name ~= "_ENV" then
        roots[#roots + 1] = { name = name, value = value }
      end
    end
  end
  table.sort(roots, function(a, b) return a.name < b.name end)
  return roots
end

---Names each altered table by the shortest path to it.
---@param queue wits.reload.Root[]
---@param altered table<table, true>
function Resets:name_tables(queue, altered)
  local snapshot = self.snapshot
  local function add(name, value)
    if altered[value] then queue[#queue + 1] = { name = name, value = value } end
  end
  for _, item in ipairs(queue) do
    local name, value = item.name, item.value
    if altered[value] and not self.names[value] then
      local is_reported = not snapshot.weak_fields[value]
      self.names[value], self.keys[value] = name, is_reported and snapshot:changed_keys(value) or {}
      for key, field in ordered_pairs(snapshot.fields[value]) do
        if altered[field] then add(nested_name(name, key), field) end
        add(name, key)
      end
      add(name, snapshot.metatables[value])
    end
  end
end

---It must come before anything is migrated, which changes the old scripts' values too.
---@param old wits.scene.Scripts
---@param altered table<table, true>
---@return wits.reload.Resets
function Resets.find(old, altered)
  local snapshot = old.snapshot
  local self = setmetatable({ snapshot = snapshot, variables = {}, names = {}, keys = {} }, Resets)
  local roots = {}
  for _, scope in ipairs { old.loaded, snapshot.fields[old.globals] } do
    for name, value in ordered_pairs(scope) do
      if altered[value] and type(name) == "string" then
        roots[#roots + 1] = { name = name, value = value }
      end
    end
  end
  for _, key in ipairs(snapshot:changed_keys(old.globals)) do
    table.insert(self.variables, is_identifier(key) and key or "_G")
  end
  local locals = self:find_locals(altered)
  table.move(locals, 1, #locals, #roots + 1, roots)
  for _, machine in ipairs(old.machines) do
    local name = is_identifier(machine.name) and machine.name or "a machine"
    roots[#roots + 1] = { name = name, value = machine.handle }
  end
  roots[#roots + 1] = { name = old.scene.name, value = old.definition }
  self:name_tables(roots, altered)
  return self
end

---@param merge wits.reload.Merge
---@param value table
---@return any[] keys where what the run put is not in the new version of a table
function Resets:lost_keys(merge, value)
  if merge.overridden[value] then return merge.overridden[value] end
  local new = merge.replacements.values[value]
  if not new then return self.keys[value] end
  -- A module that a callback required has written to both versions.
  return filter(self.keys[value], function(key)
    if rawequal(key, snapshots.METATABLE) then return true end
    return not rawequal(
      merge:replacement_of(rawget(value, key)),
      rawget(new, merge:replacement_of(key))
    )
  end)
end

---@param merge wits.reload.Merge
---@param held table<any, true> the values that the world holds
---@return string[] names sorted, and each once
function Resets:list(merge, held)
  local found, names = {}, {}
  for _, name in ipairs(self.variables) do
    found[name] = true
  end
  for value, name in next, self.names do
    local lives_on = held[value] and not merge.replacements.values[value]
      or merge.after.fields[value]
    local keys = lives_on and {} or self:lost_keys(merge, value)
    for _, key in ipairs(keys) do
      found[#keys > MOST_KEYS and name or field_name(name, key)] = true
    end
  end
  for name in next, found do
    names[#names + 1] = name
  end
  table.sort(names)
  return names
end

return Resets
