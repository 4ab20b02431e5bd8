-- Whether a value in one snapshot means the same as a value in another. Functions do if their code
-- is the same and so is all that they name; tables, if their contents are. Cycles are fine, and
-- nothing here recurses or runs a metamethod.
local handles = require "wits.handles"
local nodes = require "wits.machine.nodes"
local snapshots = require "wits.reload.snapshot"

---@class wits.reload.Equivalence
---@field code wits.reload.Code
---@field before wits.reload.Snapshot
---@field after wits.reload.Snapshot
---@field is_one_load boolean whether it compares a load's snapshot with its values now
---@field known table<any, table<any, boolean>> pairs that are decided, or assumed equal
---@field queue any[] pairs of values yet to be looked at, flat
local Equivalence = {}
Equivalence.__index = Equivalence

local next, rawequal, rawget, type = next, rawequal, rawget, type

local IS_OBJECT = snapshots.IS_OBJECT
local LONGEST_INHERITANCE = 100

---@param code wits.reload.Code
---@param before wits.reload.Snapshot
---@param after? wits.reload.Snapshot by default, the same values as they are now
---@return wits.reload.Equivalence
function Equivalence.new(code, before, after)
  local self = { code = code, before = before, known = {}, queue = {} }
  self.after, self.is_one_load = after or before:live(), after == nil
  return setmetatable(self, Equivalence)
end

---Compares plain values at once, and queues the others.
---@return boolean # false if they are already known to differ
function Equivalence:expect(a, b)
  local what = type(a)
  if what ~= type(b) then return false end
  if what == "number" then return math.type(a) == math.type(b) and (a == b or a ~= a and b ~= b) end
  if not IS_OBJECT[what] then return a == b end
  local is_copied = self.before.fields[a] or self.before.upvalues[a]
  if self.is_one_load and not rawequal(a, b) then return false end
  if rawequal(a, b) and not (self.is_one_load and is_copied) then return true end

  local partners, queue = self.known[a] or {}, self.queue
  if partners[b] == nil then
    self.known[a], partners[b] = partners, true
    queue[#queue + 1], queue[#queue + 2] = a, b
  end
  return partners[b]
end

---@return boolean is_known false where only running a metamethod would tell
---@return any value
local function index(snapshot, value, key)
  for _ = 1, LONGEST_INHERITANCE do
    if type(value) ~= "table" or snapshot.foreign[value] or handles.kind(value) then break end
    local field, metatable = rawget(snapshot:fields_of(value), key), snapshot:metatable_of(value)
    local parent = metatable and rawget(snapshot:fields_of(metatable), "__index")
    local is_globals = rawequal(rawget(value, "_G"), value)
    if field ~= nil or not parent or is_globals then return true, field end
    value = parent
  end
  return false, nil
end

---Goes along a path in both snapshots, as far as that can be done.
---@param path wits.reload.Path
---@return any a, any b
---@return string? method that the path calls on them
function Equivalence:follow(a, b, path)
  for step = 2, #path do
    local knows_a, field_a = index(self.before, a, path[step])
    local knows_b, field_b = index(self.after, b, path[step])
    if not (knows_a and knows_b) then return a, b end
    a, b = field_a, field_b
  end
  return a, b, path.method
end

---A call such as `sounds:play()` names that method, and what the method names of its `self`.
---@param uses table the list of paths to follow, which it adds to, and the set of calls met
---@return boolean
function Equivalence:expect_call(a, b, name, uses)
  local _, old = index(self.before, a, name)
  local _, new = index(self.after, b, name)
  if type(old) ~= "function" or not self.before:is_script(old) then return self:expect(a, b) end
  if not self:expect(old, new) then return false end
  local key = ("%p %p %p"):format(a, b, old)
  if uses[key] then return true end
  uses[key] = true
  for _, path in ipairs(self.code:self_paths(self.code:prototype(old))) do
    uses[#uses + 1] = { a, b, path }
  end
  return true
end

---@param path wits.reload.Path
---@return boolean
function Equivalence:expect_path(old, new, path)
  local uses = { { old, new, path } }
  for _, use in ipairs(uses) do
    local a, b, method = self:follow(use[1], use[2], use[3])
    if method and not self:expect_call(a, b, method, uses) then return false end
    if not method and not self:expect(a, b) then return false end
  end
  return true
end

---Each load has its own closures of some library functions, such as `require`.
function Equivalence:compare_library_functions(a, b)
  local old, new = debug.getinfo(a, "Su"), debug.getinfo(b, "Su")
  if old.source ~= new.source or old.linedefined ~= new.linedefined then return false end
  if old.what == "Lua" then return nodes.constructors[a] == nodes.constructors[b] end
  -- Closures in C can be told apart only by what they wrap.
  local name, wrapped = debug.getupvalue(a, 1)
  return name ~= nil and self:expect(wrapped, (select(2, debug.getupvalue(b, 1))))
end

function Equivalence:compare_functions(a, b)
  if not (self.before:is_script(a) and self.after:is_script(b)) then
    return self:compare_library_functions(a, b)
  end
  local prototype = self.code:prototype(a)
  if prototype.fingerprint ~= self.code:prototype(b).fingerprint then return false end
  for _, path in ipairs(self.code:paths(prototype)) do
    local old, new = self.before:upvalue(a, path[1]), self.after:upvalue(b, path[1])
    if not self:expect_path(old, new, path) then return false end
  end
  return true
end

---Keys that are objects differ from load to load, so they are matched by their outlines.
---@return table<string, any[]>
local function group_keys(snapshot, fields, keys)
  local groups = {}
  for _, key in ipairs(keys) do
    local name = snapshot:outline(key) .. "->" .. snapshot:outline(rawget(fields, key))
    groups[name] = groups[name] or {}
    table.insert(groups[name], key)
  end
  return groups
end

function Equivalence:expect_unshared(old, new, old_keys, new_keys)
  if #old_keys ~= #new_keys then return false end
  local new_groups = group_keys(self.after, new, new_keys)
  for name, group in next, group_keys(self.before, old, old_keys) do
    local others = new_groups[name]
    if not others or #others ~= #group then return false end
    local a, b = group[1], others[1]
    if #group == 1 and not (self:expect(a, b) and self:expect(rawget(old, a), rawget(new, b))) then
      return false
    end
  end
  return true
end

---@return any[]? keys of `fields` that `others` lacks; nil if any of them is a plain value
local function unshared_keys(fields, others)
  local keys = {}
  for key in next, fields do
    if rawget(others, key) == nil then
      if not IS_OBJECT[type(key)] then return nil end
      keys[#keys + 1] = key
    end
  end
  return keys
end

function Equivalence:compare_tables(a, b)
  local kind = handles.kind(a)
  if kind ~= handles.kind(b) or kind == "wits.agent" or kind == "wits.world" then return false end
  if kind == "wits.machine" then return a.name == b.name end
  local metatable = self.before:metatable_of(a)
  if not kind and not self:expect(metatable, self.after:metatable_of(b)) then return false end
  if metatable and rawget(metatable, "__mode") then return true end

  local old, new = self.before:fields_of(a), self.after:fields_of(b)
  for key, field in next, old do
    local other = rawget(new, key)
    if other ~= nil and not self:expect(field, other) then return false end
  end
  local old_keys, new_keys = unshared_keys(old, new), unshared_keys(new, old)
  if not (old_keys and new_keys) then return false end
  return #old_keys + #new_keys == 0 or self:expect_unshared(old, new, old_keys, new_keys)
end

---@param old any
---@param new any
---@return boolean
function Equivalence:same(old, new)
  local queue, at = {}, 1
  self.queue = queue
  local is_same = self:expect(old, new)
  while is_same and queue[at] do
    local a, b = queue[at], queue[at + 1]
    if type(a) == "table" then is_same = self:compare_tables(a, b) end
    if type(a) == "function" then is_same = self:compare_functions(a, b) end
    at = at + 2
  end
  if is_same then return true end
  for position = 1, #queue, 2 do
    self.known[queue[position]][queue[position + 1]] = nil
  end
  if at > 1 then self.known[queue[at - 2]][queue[at - 1]] = false end
  return false
end

return Equivalence
