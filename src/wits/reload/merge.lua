-- Copies run-time changes to a module-level table into the table's new version. It is a three-way
-- merge, key by key, of the table as loaded, as it is now and as newly loaded. The new load's
-- snapshot stays as it is, so the next reload finds the same changes and copies them again.
local handles = require "wits.handles"
local list_merge = require "wits.reload.list_merge"
local sandbox = require "wits.sandbox"
local snapshots = require "wits.reload.snapshot"

---@class wits.reload.Merge
---@field replacements wits.reload.Replacements
---@field old_vs_new wits.reload.Equivalence
---@field before wits.reload.Snapshot
---@field after wits.reload.Snapshot
---@field altered table<table, true> the old tables that the run wrote to, at any depth
---@field overridden table<table, any[]> by merged table, the keys where the edit won
local Merge = {}
Merge.__index = Merge

---@alias wits.reload.Migrate fun(value: any): any gives the new version of a value that is held

local getmetatable, setmetatable = debug.getmetatable, debug.setmetatable
local is_identical, METATABLE = snapshots.is_identical, snapshots.METATABLE

---Objects that are keys are visited in order of creation. Each new one takes the old one's place
---in that order, so that a reload does not reorder a table.
---@param replacements table<any, any> old -> new
local function keep_key_order(replacements)
  local is_placed = {}
  for old, new in sandbox._G.pairs(replacements) do
    if not is_placed[new] then sandbox.swap_keys(old, new) end
    is_placed[new] = true
  end
end

---@param replacements wits.reload.Replacements
---@param old wits.scene.Scripts
---@param old_vs_new wits.reload.Equivalence
---@return wits.reload.Merge
function Merge.new(replacements, old, old_vs_new)
  local self = {
    replacements = replacements,
    old_vs_new = old_vs_new,
    before = old_vs_new.before,
    after = old_vs_new.after,
  }
  self.altered, self.overridden = old.snapshot:altered(), {}
  -- Globals and modules start afresh, even if the world holds the table of them.
  self.altered[old.globals], self.altered[old.loaded] = nil, nil
  keep_key_order(replacements.values)
  return setmetatable(self, Merge)
end

---@return boolean # whether an old table has run-time changes that are not merged yet
function Merge:needs_merge(old)
  if not self.altered[old] or self.overridden[old] then return false end
  local kind = handles.kind(old)
  return kind == nil or kind == "wits.machine"
end

---@return any
function Merge:replacement_of(value) return self.replacements.values[value] or value end

---@param a table of the old load
---@param b table of the new
---@param queue any[] pairs of values yet to be compared, flat, which it adds their fields to
---@return boolean # whether they have the same keys and the same class
function Merge:queue_fields(a, b, queue)
  local others, count = self.after.fields[b], 0
  for key, field in next, self.before.fields[a] do
    local other = others[self:replacement_of(key)]
    if other == nil then return false end
    queue[#queue + 1], queue[#queue + 2], count = field, other, count + 1
  end
  for _ in next, others do
    count = count - 1
  end
  return count == 0
    and rawequal(self:replacement_of(self.before.metatables[a]), self.after.metatables[b])
end

---Whether the edit changed a key's own value. An edit to something that the value only refers to,
---such as its class, another module or a variable that a function uses, does not count.
---@return boolean
function Merge:is_edited(loaded, new)
  if loaded == nil or new == nil then return not rawequal(loaded, new) end
  local queue, seen, code = { loaded, new }, {}, self.old_vs_new.code
  for at = 1, math.maxinteger, 2 do
    local a, b = queue[at], queue[at + 1]
    if a == nil then break end
    local is_same
    if self.before.upvalues[a] and self.after.upvalues[b] then
      is_same = code:prototype(a).fingerprint == code:prototype(b).fingerprint
    elseif self.before.fields[a] and self.after.fields[b] and not handles.kind(a) then
      local is_reference = self.replacements.is_shared[a] and rawequal(self:replacement_of(a), b)
      is_same = is_reference or seen[a] or self:queue_fields(a, b, queue)
      seen[a] = true
    else
      is_same = self.old_vs_new:same(a, b)
    end
    if not is_same then return true end
  end
  return false
end

---@param holder table
---@param key any or `METATABLE`
local function store(holder, key, value)
  if rawequal(key, METATABLE) then return setmetatable(holder, value) end
  rawset(holder, key, value)
end

---@param old table
---@param key any one that the run changed
---@param migrate wits.reload.Migrate
function Merge:merge_key(old, key, migrate)
  local new, new_key = self.replacements.values[old], migrate(key)
  local current = rawget(old, key)
  if rawequal(key, METATABLE) then current = getmetatable(old) end
  local loaded, edited = self.before:loaded_value(old, key), self.after:loaded_value(new, new_key)
  if self.replacements.is_data[old] or not self:is_edited(loaded, edited) then
    store(new, new_key, migrate(current))
  elseif not is_identical(self:replacement_of(current), edited) then
    table.insert(self.overridden[old], key)
  end
end

---@param items any[]
---@param translate fun(item: any): any
---@return any[]
local function mapped(items, translate)
  for position, item in ipairs(items) do
    items[position] = translate(item)
  end
  return items
end

---@param old table
---@param migrate wits.reload.Migrate
---@return boolean # false, with nothing done, unless all three versions are lists
function Merge:merge_items(old, migrate)
  local new = self.replacements.values[old]
  local base = list_merge.items(self.before:loaded_fields(old))
  local edited, current = list_merge.items(self.after:loaded_fields(new)), list_merge.items(old)
  if not (base and edited and current) then return false end
  mapped(base, function(item) return self:replacement_of(item) end)
  local items, has_conflict = mapped(current, migrate), false
  local is_same_list = #base == #edited
  for position, item in ipairs(base) do
    is_same_list = is_same_list and is_identical(item, edited[position])
  end
  if not (is_same_list or self.replacements.is_data[old]) then
    items, has_conflict = list_merge.merge(base, items, edited)
  end
  for position = 1, math.max(#items, rawlen(new)) do
    rawset(new, position, items[position])
  end
  if has_conflict then table.insert(self.overridden[old], 1) end
  return true
end

---@return boolean
local function is_position(key) return math.type(key) == "integer" and key > 0 end

---Whoever holds a table also holds those inside it, so they are merged in their turn. One that the
---edit removed takes its run-time changes with it, unless it is plain data.
---@param old table
---@param migrate wits.reload.Migrate
function Merge:merge_nested(old, migrate)
  self.before:each_nested(old, function(value)
    if self.altered[value] and self.replacements.values[value] then migrate(value) end
  end)
  for key, value in next, self.before:loaded_fields(old) do
    local is_orphan = self.altered[value] and not self.replacements.values[value]
    if is_orphan and not is_position(key) and rawequal(rawget(old, key), value) then
      self:merge_key(old, key, migrate)
    end
  end
end

---@param old table one that needs a merge
---@param migrate wits.reload.Migrate
function Merge:apply(old, migrate)
  self.overridden[old] = {}
  local is_list = nil -- not known until a position has changed
  for _, key in ipairs(self.before:changed_keys(old)) do
    if is_list == nil and is_position(key) then is_list = self:merge_items(old, migrate) end
    if not (is_list and is_position(key)) then self:merge_key(old, key, migrate) end
  end
  self:merge_nested(old, migrate)
end

return Merge
