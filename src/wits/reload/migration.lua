-- Points what a world holds of the old scripts at the new ones.
local handles = require "wits.handles"

---@class wits.reload.Migration
---@field replacements wits.reload.Replacements
---@field merge wits.reload.Merge
---@field migrate wits.reload.Migrate
---@field old wits.scene.Scripts
---@field new wits.scene.Scripts
---@field code wits.reload.Code
---@field fingerprints table<string, table<string, true>> the fingerprints in each new chunk
---@field seen table<any, true>
---@field replaced table<any, true> the values visited that have a replacement
---@field plain_keys table<any, true> keys visited before that can hold nothing
---@field pending any[] values found and not yet searched
---@field count integer of those
---@field stale function? the latest closure found whose code is no longer in the scripts
---@field is_stale table<any, true> all such closures
---@field running table<function, boolean> what suspended coroutines are inside; true for scripts
local Migration = {}
Migration.__index = Migration

local getmetatable, setmetatable = debug.getmetatable, debug.setmetatable
local next, rawset, type = next, rawset, type

local CAN_HOLD = { table = true, ["function"] = true, thread = true }

---@param merge wits.reload.Merge
---@param old wits.scene.Scripts
---@param new wits.scene.Scripts
---@param code wits.reload.Code
---@return wits.reload.Migration
function Migration.begin(merge, old, new, code)
  local self = {
    merge = merge,
    replacements = merge.replacements,
    old = old,
    new = new,
    code = code,
    count = 0,
  }
  self.plain_keys, self.is_stale, self.replaced = {}, {}, {}
  function self.migrate(value) return Migration.visit(self, value) or value end
  self.fingerprints, self.seen, self.pending, self.running = {}, {}, {}, {}
  for host_table in next, new.snapshot.foreign do
    self.seen[host_table] = true
  end
  return setmetatable(self, Migration)
end

---@return any replacement nil if the value stays, in which case what it holds will be looked at
function Migration:visit(value)
  if not CAN_HOLD[type(value)] then return nil end
  local seen, replacement = self.seen, self.replacements.values[value]
  if replacement then self.replaced[value] = true end
  if not replacement and self.is_stale[value] then self.stale = value end
  if seen[value] or replacement and not self.merge:needs_merge(value) then return replacement end
  local count = self.count + 1
  seen[value], self.pending[count], self.count = true, value, count
  return replacement
end

---@param holder table
---@param moved table<any, any> old key -> new key
local function move_fields(holder, moved)
  for key, replacement in next, moved do
    rawset(holder, replacement, rawget(holder, key))
    rawset(holder, key, nil)
  end
end

---This runs for every field of every agent, so it asks for the type of a key only once.
---@param holder table
function Migration:update_fields(holder)
  local is_plain, moved = self.plain_keys, nil
  for key, value in next, holder do
    local replacement = CAN_HOLD[type(value)] and self:visit(value)
    if replacement then rawset(holder, key, replacement) end
    if not is_plain[key] then
      is_plain[key], replacement = not CAN_HOLD[type(key)] or nil, self:visit(key)
      moved = moved or replacement and {}
      if replacement then moved[key] = replacement end
    end
  end
  if moved then move_fields(holder, moved) end
end

---@param holder table
function Migration:update_table(holder)
  if self.replacements.values[holder] then return self.merge:apply(holder, self.migrate) end
  local metatable = getmetatable(holder)
  if metatable and handles.kind(holder) then return end
  local replacement = metatable and self:visit(metatable)
  if replacement then setmetatable(holder, replacement) end
  self:update_fields(holder)
end

---@param fn function one of the scripts'
---@return boolean
function Migration:is_in_new_code(fn)
  local source = debug.getinfo(fn, "S").source
  local chunk = self.new.chunks[source]
  if not chunk then return false end
  self.fingerprints[source] = self.fingerprints[source] or self.code:fingerprints(chunk.main)
  return self.fingerprints[source][self.code:prototype(fn).fingerprint] ~= nil
end

---A closure whose code is unchanged moves over to the new module-level variables.
---@param fn function
function Migration:update_closure(fn)
  if self.new.snapshot.upvalues[fn] then return end
  if not self.old.snapshot:is_script(fn) then
    local _, wrapped = debug.getupvalue(fn, 1)
    if type(wrapped) == "thread" then self:visit(wrapped) end -- by `coroutine.wrap`
    return
  end
  if not self:is_in_new_code(fn) then
    self.stale, self.is_stale[fn] = fn, true
    return
  end
  -- The upvalues of a function that loading made are module-level: the world does not hold them.
  local unmerged = self.old.snapshot.upvalues[fn] and self.replacements.values or {}
  for index = 1, debug.getinfo(fn, "u").nups do
    local variable = self.replacements.variables[debug.upvalueid(fn, index)]
    local _, value = debug.getupvalue(fn, index)
    local replacement = not variable and (unmerged[value] or self:visit(value))
    if variable then debug.upvaluejoin(fn, index, variable.fn, variable.index) end
    if replacement then debug.setupvalue(fn, index, replacement) end
  end
end

---@param thread thread
---@param level integer
---@param step integer 1 for the variables, or -1 for the values of `...`
function Migration:update_locals(thread, level, step)
  for index = step, step * math.maxinteger, step do
    local name, value = debug.getlocal(thread, level, index)
    if not name then return end
    local replacement = name ~= "(temporary)" and self:visit(value)
    if replacement then debug.setlocal(thread, level, index, replacement) end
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
      self.is_stale[fn] = running[fn] and not self:is_in_new_code(fn) or nil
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

---@return function? stale one of the closures visited that hold old code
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
  local parts, is_listed = { machine.states, machine.edges, machine.perceptions }, {}
  for _, part in ipairs(parts) do
    for key, value in next, part do
      if type(value) == "function" then
        rawset(part, key, self:visit(value) or value)
      elseif type(value) == "table" and not is_listed[value] then
        parts[#parts + 1], is_listed[value] = value, true
      end
    end
  end
  return self:drain()
end

---Updates the payloads and coroutines that the core holds.
---@param values table
---@param exits table<function, true> which a state that restarts must still find as they were
function Migration:update_core_values(values, exits)
  for key, value in next, values do
    local replacement = not exits[value] and self:visit(value)
    if replacement then values[key] = replacement end
  end
  self:drain()
end

---@param values table the values that the core holds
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
