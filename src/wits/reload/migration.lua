-- Points what a world holds of the old scripts at the new ones.
local handles = require "wits.handles"

---@class wits.scene.Migration
---@field heirs wits.scene.Heirs
---@field merge wits.scene.Merge
---@field carry wits.scene.Carry
---@field old wits.scene.Scripts
---@field new wits.scene.Scripts
---@field code wits.scene.Code
---@field written table<string, table<string, true>> the fingerprints in each new chunk
---@field seen table<any, true>
---@field replaced table<any, true> the values met that have an heir
---@field plain_keys table<any, true> keys met before that can hold nothing
---@field pending any[] values met and not yet looked into
---@field count integer of those
---@field stale function? a closure met lately whose code is no longer in the scripts
---@field is_stale table<any, true> all such closures
---@field running table<function, boolean> what suspended coroutines are inside; true for scripts
local Migration = {}
Migration.__index = Migration

local getmetatable, setmetatable = debug.getmetatable, debug.setmetatable
local next, rawset, type = next, rawset, type

local CAN_HOLD = { table = true, ["function"] = true, thread = true }

---@param merge wits.scene.Merge
---@param old wits.scene.Scripts
---@param new wits.scene.Scripts
---@param code wits.scene.Code
---@return wits.scene.Migration
function Migration.begin(merge, old, new, code)
  local self = { merge = merge, heirs = merge.heirs, old = old, new = new, code = code, count = 0 }
  self.plain_keys, self.is_stale, self.replaced = {}, {}, {}
  function self.carry(value) return Migration.meet(self, value) or value end
  self.written, self.seen, self.pending, self.running = {}, {}, {}, {}
  for host_table in next, new.snapshot.foreign do
    self.seen[host_table] = true
  end
  return setmetatable(self, Migration)
end

---@return any heir nil if the value stays, in which case what it holds will be looked at
function Migration:meet(value)
  if not CAN_HOLD[type(value)] then return nil end
  local seen, heir = self.seen, self.heirs.values[value]
  if heir then self.replaced[value] = true end
  if not heir and self.is_stale[value] then self.stale = value end
  if seen[value] or heir and not self.merge:is_due(value) then return heir end
  local count = self.count + 1
  seen[value], self.pending[count], self.count = true, value, count
  return heir
end

---@param holder table
---@param moved table<any, any> old key -> new key
local function move_fields(holder, moved)
  for key, heir in next, moved do
    rawset(holder, heir, rawget(holder, key))
    rawset(holder, key, nil)
  end
end

---This runs for every field of every agent, so it asks for the type of a key only once.
---@param holder table
function Migration:update_fields(holder)
  local is_plain, moved = self.plain_keys, nil
  for key, value in next, holder do
    local heir = CAN_HOLD[type(value)] and self:meet(value)
    if heir then rawset(holder, key, heir) end
    if not is_plain[key] then
      is_plain[key], heir = not CAN_HOLD[type(key)] or nil, self:meet(key)
      moved = moved or heir and {}
      if heir then moved[key] = heir end
    end
  end
  if moved then move_fields(holder, moved) end
end

---@param holder table
function Migration:update_table(holder)
  if self.heirs.values[holder] then return self.merge:apply(holder, self.carry) end
  local metatable = getmetatable(holder)
  if metatable and handles.kind(holder) then return end
  local heir = metatable and self:meet(metatable)
  if heir then setmetatable(holder, heir) end
  self:update_fields(holder)
end

---@param fn function one of the scripts'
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
  if self.new.snapshot.upvalues[fn] then return end
  if not self.old.snapshot:is_script(fn) then
    local _, wrapped = debug.getupvalue(fn, 1)
    if type(wrapped) == "thread" then self:meet(wrapped) end -- by `coroutine.wrap`
    return
  end
  if not self:is_still_written(fn) then
    self.stale, self.is_stale[fn] = fn, true
    return
  end
  -- The upvalues of a function that loading made are module-level: the world does not hold them.
  local unmerged = self.old.snapshot.upvalues[fn] and self.heirs.values or {}
  for index = 1, debug.getinfo(fn, "u").nups do
    local variable = self.heirs.variables[debug.upvalueid(fn, index)]
    local _, value = debug.getupvalue(fn, index)
    local heir = not variable and (unmerged[value] or self:meet(value))
    if variable then debug.upvaluejoin(fn, index, variable.fn, variable.index) end
    if heir then debug.setupvalue(fn, index, heir) end
  end
end

---@param thread thread
---@param level integer
---@param step integer 1 for the variables, or -1 for the values of `...`
function Migration:update_locals(thread, level, step)
  for index = step, step * math.maxinteger, step do
    local name, value = debug.getlocal(thread, level, index)
    if not name then return end
    local heir = name ~= "(temporary)" and self:meet(value)
    if heir then debug.setlocal(thread, level, index, heir) end
  end
end

---@param thread thread
function Migration:update_coroutine(thread)
  if coroutine.status(thread) ~= "suspended" then return end
  local running = self.running
  for level = 1, math.maxinteger do -- level 0 is the C function that yielded
    local frame = debug.getinfo(thread, level, "f")
    if not frame then return end
    local fn = frame.func
    if running[fn] == nil then
      running[fn] = self.old.snapshot:is_script(fn)
      self.is_stale[fn] = running[fn] and not self:is_still_written(fn) or nil
    end
    if self.is_stale[fn] then self.stale = fn end
    if running[fn] then
      self:update_locals(thread, level, 1)
      self:update_locals(thread, level, -1)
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
  while self.count > 0 do
    local value = pending[self.count]
    self.count = self.count - 1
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
  self:update_fields(holder)
  return self:drain()
end

---Updates the functions in a machine that a callback made, and leaves its shape alone.
---@param machine wits.Blueprint
---@return function? stale
function Migration:update_machine(machine)
  local parts, is_listed = { machine.states, machine.edges }, {}
  for _, part in ipairs(parts) do
    for key, value in next, part do
      if type(value) == "function" then
        rawset(part, key, self:meet(value) or value)
      elseif type(value) == "table" and not is_listed[value] then
        parts[#parts + 1], is_listed[value] = value, true
      end
    end
  end
  return self:drain()
end

---Updates the payloads and coroutines that the core anchors.
---@param values table
---@param exits table<function, true> which a state that restarts must still find as they were
function Migration:update_anchors(values, exits)
  for key, value in next, values do
    local heir = not exits[value] and self:meet(value)
    if heir then values[key] = heir end
  end
  self:drain()
end

---@param values table the core's anchors
---@return integer count of the coroutines among them that wait inside old code
---@return function? example
function Migration:count_stale_coroutines(values)
  local count, example = 0, nil
  for _, value in next, values do
    if type(value) == "thread" then self:update_coroutine(value) end
    local stale = self:drain()
    if stale then
      count, example = count + 1, example or stale
    end
  end
  return count, example
end

---Moves the coroutines that go on over to the new module-level variables. It comes after the swap,
---since an old `exit` may share a function with them.
function Migration:update_running()
  for fn, is_script in next, self.running do
    if is_script then self:update_closure(fn) end
  end
  self:drain()
end

return Migration
