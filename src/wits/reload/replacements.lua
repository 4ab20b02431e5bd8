-- Pairs the tables, functions and variables of one load with those that replace them in the next,
-- by following the same names from the same roots in both.
local changes = require "wits.reload.changes"
local handles = require "wits.handles"
local list_merge = require "wits.reload.list_merge"
local snapshots = require "wits.reload.snapshot"

---@class wits.reload.Replacements
---@field values table<any, any> from an old table or function to the new one
---@field is_data table<table, boolean> true of the tables that are no part of an export or class
---@field is_shared table<any, true> the old values that more than one name leads to
---@field variables table<lightuserdata, { fn: function, index: integer }> by `debug.upvalueid`

local replacements = {}

local next, rawget, type = next, rawget, type
local IS_OBJECT, NO_MOVES = snapshots.IS_OBJECT, {}
local EDGE_CALLBACKS = { "guard", "action", "sense" }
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

---@class wits.reload.Pairing: wits.reload.Replacements
---@field before wits.reload.Snapshot
---@field after wits.reload.Snapshot
---@field code wits.reload.Code
---@field globals table the old ones
---@field seen table<any, true>
---@field queue any[] pairs of tables to go through, flat
---@field functions function[] likewise
local Pairing = {}
Pairing.__index = Pairing

---Of several paths to an old value, the first decides. The search is breadth-first.
---@param is_data boolean? whether the path leads through no export or class
function Pairing:add(old, new, is_data)
  if rawequal(old, new) then return end -- the host's, or the library's
  if handles.kind(old) == "wits.machine" then new = self.values[old] end -- its name decides
  local queue
  if self.before.fields[old] and self.after.fields[new] then
    self.values[old] = self.values[old] or new
    self.is_data[old] = is_data and self.is_data[old] ~= false and not self.before:is_class(old)
      or false
    queue = self.queue
  elseif self.before.upvalues[old] and self.after.upvalues[new] then
    self.values[old], queue = self.values[old] or new, self.functions
  end
  if not queue then return end
  self.is_shared[old] = self.seen[old]
  if self.seen[old] then return end
  self.seen[old], queue[#queue + 1], queue[#queue + 2] = true, old, new
end

---@param snapshot wits.reload.Snapshot
---@return string? # what tells a list's item from the others, wherever it stands
function Pairing:signature(snapshot, item)
  if snapshot.upvalues[item] then return self.code:prototype(item).fingerprint end
  return snapshot.fields[item] and snapshot:outline(item)
end

---@param snapshot wits.reload.Snapshot
---@return table<string, integer|false> # the position of each signature; false if it is not unique
function Pairing:positions(snapshot, list)
  local positions = {}
  for position, item in ipairs(list) do
    local signature = self:signature(snapshot, item)
    if signature then positions[signature] = positions[signature] == nil and position end
  end
  return positions
end

---A quick test that no item has moved, which spares most lists the full comparison.
---@return boolean
function Pairing:is_in_place(old, new)
  if #old ~= #new then return false end
  for position, item in ipairs(old) do
    local fields, others = self.before.fields[item], self.after.fields[new[position]]
    if not (fields and others) then return false end
    for key, field in next, fields do
      if not IS_OBJECT[type(field)] and field ~= others[key] then return false end
    end
  end
  return true
end

---When items of a list have been added, removed or only reordered, each is found by its content.
---One that was edited at the same time has a replacement only if its place is free.
---@return table<integer, integer|false> # old position -> new, or false for none
function Pairing:align(old, new)
  if not IS_OBJECT[type(old[1])] or self:is_in_place(old, new) then return NO_MOVES end
  local positions = self:positions(self.after, new)
  local moves, taken = list_merge.moves(self:positions(self.before, old), positions)
  for from in ipairs(old) do
    if not moves[from] and #old == #new then return NO_MOVES end
    moves[from] = moves[from] or not taken[from] and from
  end
  return moves
end

function Pairing:follow_tables()
  local queue, at = self.queue, 1
  while queue[at] do
    local old, new = queue[at], queue[at + 1]
    local old_fields, new_fields = self.before.fields[old], self.after.fields[new]
    local moves = self:align(old_fields, new_fields)
    local is_data = self.is_data[old] or rawequal(old, self.globals)
    for key, field in ordered_pairs(old_fields) do
      if IS_OBJECT[type(field)] and moves[key] ~= false then
        self:add(field, new_fields[moves[key] or self.values[key] or key], is_data)
      end
    end
    if not handles.kind(old) then
      self:add(self.before.metatables[old], self.after.metatables[new])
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
        self:add(self.before:upvalue(old, index), self.after:upvalue(new, other), true)
      end
    end
  end
end

---@param owner wits.Blueprint|wits.State
---@return table<string, function|false> # by their edges' events or targets; false if not unique
local function edge_functions(owner)
  local functions = {}
  for _, edge in ipairs(owner.edges) do
    for _, key in ipairs(EDGE_CALLBACKS) do
      if type(edge[key]) == "function" then
        local label = key .. " " .. (edge.event or table.concat(edge.to or {}, " "))
        functions[label] = functions[label] == nil and edge[key]
      end
    end
  end
  return functions
end

---Finds the variables that only guards, actions and senses use.
---@param old wits.Blueprint|wits.State
---@param new wits.Blueprint|wits.State
function Pairing:add_edges(old, new)
  local functions, others = self.functions, edge_functions(new)
  for label, fn in ordered_pairs(edge_functions(old)) do
    if self.before.upvalues[fn] and self.after.upvalues[others[label]] then
      functions[#functions + 1], functions[#functions + 2] = fn, others[label]
    end
  end
end

---@param old wits.Blueprint
---@param change wits.Change
function Pairing:add_machine(old, change)
  self:add(old.handle, change.machine.handle)
  for position, perception in ipairs(old.perceptions) do
    local replacement = change.machine.perceptions[position]
    if replacement and replacement.sight.tag == perception.sight.tag then
      self:add(perception.notice, replacement.notice)
      self:add(perception.sight.filter, replacement.sight.filter)
    end
  end
  for _, state in ipairs(old.states) do
    local replacement = change.machine.by_name[change.renamed[state.name] or state.name]
    for _, key in ipairs(replacement and changes.CALLBACKS or {}) do
      self:add(state[key], replacement[key])
    end
    if replacement then self:add_edges(state, replacement) end
  end
  self:add_edges(old, change.machine)
end

---@param old wits.scene.Scripts
---@param new wits.scene.Scripts
---@param machine_changes table<wits.Blueprint, wits.Change>
---@param code wits.reload.Code
---@return wits.reload.Replacements
function replacements.find(old, new, machine_changes, code)
  local self = setmetatable({ before = old.snapshot, after = new.snapshot, code = code }, Pairing)
  self.globals, self.is_data, self.is_shared = old.globals, {}, {}
  self.values, self.variables, self.seen, self.queue, self.functions = {}, {}, {}, {}, {}
  for machine, change in next, machine_changes do
    self.values[machine.handle] = change.machine.handle
  end
  for name, export in ordered_pairs(old.loaded) do
    if name ~= "_G" and name ~= "package" then self:add(export, rawget(new.loaded, name)) end
  end
  self:add(old.definition, new.definition)
  self:follow_tables()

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

return replacements
