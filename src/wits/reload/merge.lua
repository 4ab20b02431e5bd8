-- Carries what play wrote into a module-level table over to the table's new version. It is a
-- three-way merge of the table as loaded, as played and as newly loaded, key by key. The new load's
-- snapshot stays as it is, so the next reload finds the same changes and carries them again.
local handles = require "wits.handles"
local key_order = require "wits.scene.key_order"
local list_merge = require "wits.reload.list_merge"
local snapshots = require "wits.reload.snapshot"

---@class wits.scene.Merge
---@field heirs wits.scene.Heirs
---@field edits wits.scene.Likeness
---@field before wits.scene.Snapshot
---@field after wits.scene.Snapshot
---@field altered table<table, true> the old tables that play wrote to, at any depth
---@field overridden table<table, any[]> for each table merged, the keys where the edit beat play
local Merge = {}
Merge.__index = Merge

---@alias wits.scene.Carry fun(value: any): any gives the new version of a value that is held

local getmetatable, setmetatable = debug.getmetatable, debug.setmetatable
local is_identical, METATABLE = snapshots.is_identical, snapshots.METATABLE

---@param heirs wits.scene.Heirs
---@param old wits.scene.Scripts
---@param edits wits.scene.Likeness
---@return wits.scene.Merge
function Merge.new(heirs, old, edits)
  local self = { heirs = heirs, edits = edits, before = edits.before, after = edits.after }
  self.altered, self.overridden = old.snapshot:altered(), {}
  -- Globals and modules start afresh, even if the world holds the table of them.
  self.altered[old.globals], self.altered[old.loaded] = nil, nil
  key_order.inherit(heirs.values)
  return setmetatable(self, Merge)
end

---@return boolean # whether play changed an old table, and its heir has yet to get the changes
function Merge:is_due(old)
  if not self.altered[old] or self.overridden[old] then return false end
  local kind = handles.kind(old)
  return kind == nil or kind == "wits.machine"
end

---@return any
function Merge:heir_of(value) return self.heirs.values[value] or value end

---@param a table of the old load
---@param b table of the new
---@param queue any[] pairs of values yet to be compared, flat, which it adds their fields to
---@return boolean # whether they have the same keys and the same class
function Merge:queue_fields(a, b, queue)
  local others, count = self.after.fields[b], 0
  for key, field in next, self.before.fields[a] do
    local other = others[self:heir_of(key)]
    if other == nil then return false end
    queue[#queue + 1], queue[#queue + 2], count = field, other, count + 1
  end
  for _ in next, others do
    count = count - 1
  end
  return count == 0 and rawequal(self:heir_of(self.before.metatables[a]), self.after.metatables[b])
end

---Whether the edit changed a key's own value. An edit to something that the value only refers to,
---such as its class, another module or a variable that a function uses, does not count.
---@return boolean
function Merge:is_edited(loaded, new)
  if loaded == nil or new == nil then return not rawequal(loaded, new) end
  local queue, seen, code = { loaded, new }, {}, self.edits.code
  for at = 1, math.maxinteger, 2 do
    local a, b = queue[at], queue[at + 1]
    if a == nil then break end
    local is_same
    if self.before.upvalues[a] and self.after.upvalues[b] then
      is_same = code:prototype(a).fingerprint == code:prototype(b).fingerprint
    elseif self.before.fields[a] and self.after.fields[b] and not handles.kind(a) then
      local is_reference = self.heirs.is_shared[a] and rawequal(self:heir_of(a), b)
      is_same = is_reference or seen[a] or self:queue_fields(a, b, queue)
      seen[a] = true
    else
      is_same = self.edits:same(a, b)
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
---@param key any one that play changed
---@param carry wits.scene.Carry
function Merge:merge_key(old, key, carry)
  local new, new_key = self.heirs.values[old], carry(key)
  local played = rawget(old, key)
  if rawequal(key, METATABLE) then played = getmetatable(old) end
  local loaded, edited = self.before:loaded_value(old, key), self.after:loaded_value(new, new_key)
  if self.heirs.is_data[old] or not self:is_edited(loaded, edited) then
    store(new, new_key, carry(played))
  elseif not is_identical(self:heir_of(played), edited) then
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
---@param carry wits.scene.Carry
---@return boolean # false, with nothing done, unless all three versions are lists
function Merge:merge_items(old, carry)
  local new = self.heirs.values[old]
  local base = list_merge.items(self.before:loaded_fields(old))
  local edited, played = list_merge.items(self.after:loaded_fields(new)), list_merge.items(old)
  if not (base and edited and played) then return false end
  mapped(base, function(item) return self:heir_of(item) end)
  local items, has_conflict = mapped(played, carry), false
  local is_same_list = #base == #edited
  for position, item in ipairs(base) do
    is_same_list = is_same_list and is_identical(item, edited[position])
  end
  if not (is_same_list or self.heirs.is_data[old]) then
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
---edit removed takes play's changes with it, unless it is plain data.
---@param old table
---@param carry wits.scene.Carry
function Merge:merge_nested(old, carry)
  self.before:each_nested(old, function(value)
    if self.altered[value] and self.heirs.values[value] then carry(value) end
  end)
  for key, value in next, self.before:loaded_fields(old) do
    local is_orphan = self.altered[value] and not self.heirs.values[value]
    if is_orphan and not is_position(key) and rawequal(rawget(old, key), value) then
      self:merge_key(old, key, carry)
    end
  end
end

---@param old table one that is due
---@param carry wits.scene.Carry
function Merge:apply(old, carry)
  self.overridden[old] = {}
  local is_list = nil -- not known until a position has changed
  for _, key in ipairs(self.before:changed_keys(old)) do
    if is_list == nil and is_position(key) then is_list = self:merge_items(old, carry) end
    if not (is_list and is_position(key)) then self:merge_key(old, key, carry) end
  end
  self:merge_nested(old, carry)
end

return Merge
