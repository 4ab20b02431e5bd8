-- Pairs the tables, functions and variables of one load with those that replace them in the next,
-- by following the same names from the same roots in both.
local changes = require "wits.scene.changes"
local snapshots = require "wits.scene.snapshot"

---@class wits.scene.Heirs
---@field values table<any, any> exports, classes and functions: whoever holds one gets its heir
---@field variables table<lightuserdata, { fn: function, index: integer }> by `debug.upvalueid`

local heirs = {}

local next, rawget, type = next, rawget, type
local ordered_pairs = require("wits.sandbox")._G.pairs

---@param fn function
---@return table<string, integer>
local function upvalue_indexes(fn)
  local indexes = {}
  for index = 1, debug.getinfo(fn, "u").nups do
    indexes[debug.getupvalue(fn, index)] = index
  end
  return indexes
end

---@class wits.scene.Pairing: wits.scene.Heirs
---@field before wits.scene.Snapshot
---@field after wits.scene.Snapshot
---@field seen table<any, true>
---@field queue any[] pairs of tables to go through, flat
---@field functions function[] likewise
---@field is_exported boolean whether the pairs now found can be reached from an export
local Pairing = {}
Pairing.__index = Pairing

---The first path to an old value decides, and the shortest come first.
function Pairing:add(old, new, is_metatable)
  local queue
  if self.before.fields[old] and self.after.fields[new] then
    -- A table that is no export is the data of whoever holds it, unless it is a class.
    local is_class = is_metatable or rawget(self.before.fields[old], "__index") ~= nil
    if self.is_exported or is_class then self.values[old] = self.values[old] or new end
    queue = self.queue
  elseif self.before.upvalues[old] and self.after.upvalues[new] then
    self.values[old], queue = self.values[old] or new, self.functions
  end
  if not queue or self.seen[old] then return end
  self.seen[old], queue[#queue + 1], queue[#queue + 2] = true, old, new
end

function Pairing:follow_tables()
  local queue, at = self.queue, 1
  while queue[at] do
    local old, new = queue[at], queue[at + 1]
    local new_fields = self.after.fields[new]
    for key, field in ordered_pairs(self.before.fields[old]) do
      local what = type(field)
      if what == "table" or what == "function" then
        self:add(field, new_fields[self.values[key] or key])
      end
    end
    if not snapshots.kind(old) then
      self:add(self.before.metatables[old], self.after.metatables[new], true)
    end
    at = at + 2
  end
  self.queue = {}
end

function Pairing:follow_functions()
  local functions = self.functions
  self.functions = {}
  for at = 1, #functions, 2 do
    local old, new = functions[at], functions[at + 1]
    local indexes = upvalue_indexes(new)
    for index = 1, debug.getinfo(old, "u").nups do
      local other, id = indexes[debug.getupvalue(old, index)], debug.upvalueid(old, index)
      if other and not self.variables[id] then
        self.variables[id] = { fn = new, index = other }
        self:add(self.before:upvalue(old, index), self.after:upvalue(new, other))
      end
    end
  end
end

---@param old wits.Machine
---@param change wits.Change
function Pairing:add_machine(old, change)
  self.values[old] = change.machine
  for _, state in ipairs(old.states) do
    local heir = change.machine.by_name[change.renamed[state.name] or state.name]
    for _, key in ipairs(heir and changes.CALLBACKS or {}) do
      self:add(state[key], heir[key])
    end
  end
end

---@param old wits.scene.Scripts
---@param new wits.scene.Scripts
---@param machine_changes table<wits.Machine, wits.Change>
---@return wits.scene.Heirs
function heirs.find(old, new, machine_changes)
  local self = setmetatable({ before = old.snapshot, after = new.snapshot }, Pairing)
  self.values, self.variables, self.seen, self.queue, self.functions = {}, {}, {}, {}, {}
  self.is_exported = true
  for name, export in ordered_pairs(old.loaded) do
    if name ~= "_G" and name ~= "package" then self:add(export, rawget(new.loaded, name)) end
  end
  self:add(old.definition, new.definition)
  self:follow_tables()

  self.is_exported = false
  self.values[old.globals] = new.globals
  self:add(old.globals, new.globals)
  for _, machine in ipairs(old.machines) do
    if machine_changes[machine] then self:add_machine(machine, machine_changes[machine]) end
  end
  while next(self.queue) or next(self.functions) do
    self:follow_functions()
    self:follow_tables()
  end
  return self
end

return heirs
