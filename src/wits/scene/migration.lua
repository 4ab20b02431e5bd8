-- Points what a world holds of the old scripts at the new ones.
local snapshots = require "wits.scene.snapshot"

---@class wits.scene.Migration
---@field heirs wits.scene.Heirs
---@field old wits.scene.Scripts
---@field new wits.scene.Scripts
---@field code wits.scene.Code
---@field written table<string, table<string, true>> the fingerprints in each new chunk
---@field seen table<any, true>
---@field pending any[]
---@field stale function? a closure met lately whose code is no longer in the scripts
---@field running table<function, true> old functions that suspended coroutines are inside
local Migration = {}
Migration.__index = Migration

local getmetatable, next, rawset, type = debug.getmetatable, next, rawset, type

local CAN_HOLD = { table = true, ["function"] = true, thread = true }

---@param heirs wits.scene.Heirs
---@param old wits.scene.Scripts
---@param new wits.scene.Scripts
---@param code wits.scene.Code
---@return wits.scene.Migration
function Migration.begin(heirs, old, new, code)
  local self = { heirs = heirs, old = old, new = new, code = code }
  self.written, self.seen, self.pending, self.running = {}, {}, {}, {}
  return setmetatable(self, Migration)
end

---@return any heir nil if the value stays, in which case what it holds will be looked at
function Migration:meet(value)
  local heir = self.heirs.values[value]
  if heir or self.seen[value] or not CAN_HOLD[type(value)] then return heir end
  self.seen[value], self.pending[#self.pending + 1] = true, value
end

---@param holder table
function Migration:update_fields(holder)
  local moved
  for key, value in next, holder do
    local heir = CAN_HOLD[type(value)] and self:meet(value)
    if heir then rawset(holder, key, heir) end
    heir = CAN_HOLD[type(key)] and self:meet(key)
    if heir then
      moved = moved or {}
      moved[key] = heir
    end
  end
  if not moved then return end
  for key, heir in next, moved do
    rawset(holder, heir, rawget(holder, key))
    rawset(holder, key, nil)
  end
end

---@param holder table
function Migration:update_table(holder)
  local metatable, snapshot = getmetatable(holder), self.new.snapshot
  if snapshot.fields[holder] or snapshot.foreign[holder] then return end
  if metatable and snapshots.kind(holder) then return end
  local heir = metatable and self:meet(metatable)
  if heir then debug.setmetatable(holder, heir) end
  self:update_fields(holder)
end

---@param fn function
---@return boolean
function Migration:is_still_written(fn)
  local source = debug.getinfo(fn, "S").source
  local chunk = self.new.chunks[source]
  if not chunk then return false end
  self.written[source] = self.written[source] or self.code:fingerprints(chunk.main)
  return self.written[source][self.code:prototype(fn).fingerprint] ~= nil
end

---A closure whose code is unchanged moves over to the new module-level variables.
---@param fn function
function Migration:update_closure(fn)
  if self.new.snapshot.upvalues[fn] or not self.old.snapshot:is_script(fn) then return end
  if not self:is_still_written(fn) then
    self.stale = fn
    return
  end
  for index = 1, debug.getinfo(fn, "u").nups do
    local variable = self.heirs.variables[debug.upvalueid(fn, index)]
    local heir = not variable and self:meet(select(2, debug.getupvalue(fn, index)))
    if variable then debug.upvaluejoin(fn, index, variable.fn, variable.index) end
    if heir then debug.setupvalue(fn, index, heir) end
  end
end

---@param thread thread
function Migration:update_coroutine(thread)
  if coroutine.status(thread) ~= "suspended" then return end
  for level = 0, math.huge do
    local frame = debug.getinfo(thread, level, "f")
    if not frame then return end
    if self.old.snapshot:is_script(frame.func) then
      self.running[frame.func] = true
      for index = 1, math.huge do
        local name, value = debug.getlocal(thread, level, index)
        if not name then break end
        local heir = name:sub(1, 1) ~= "(" and self:meet(value)
        if heir then debug.setlocal(thread, level, index, heir) end
      end
    end
  end
end

local UPDATE = {
  table = Migration.update_table,
  ["function"] = Migration.update_closure,
  thread = Migration.update_coroutine,
}

---@return function? stale one of the closures met that hold old code
function Migration:drain()
  local pending = self.pending
  while pending[1] do
    local value = table.remove(pending)
    UPDATE[type(value)](self, value)
  end
  local stale = self.stale
  self.stale = nil
  return stale
end

---Updates all that can be reached from a table's fields.
---@param holder table
---@return function? stale
function Migration:update(holder)
  self.seen[holder] = true
  self:update_fields(holder)
  return self:drain()
end

---Updates the payloads and coroutines that the core anchors, and leaves it its callbacks.
---@param values table
function Migration:update_anchors(values)
  for key, value in next, values do
    local heir = type(value) ~= "function" and self:meet(value)
    if heir then values[key] = heir end
  end
  self:drain()
end

---Moves the coroutines that go on over to the new module-level variables. It comes after the swap,
---since an old `exit` may share a function with them.
function Migration:update_running()
  for fn in next, self.running do
    self:update_closure(fn)
  end
  self:drain()
end

return Migration
