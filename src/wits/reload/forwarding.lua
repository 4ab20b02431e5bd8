-- Old code still runs after a reload: the `exit` of a state that restarts, and closures that could
-- not be updated. This makes it share run-time data with the new code, so that a count which
-- `enter` raises and `exit` lowers stays right.
local snapshots = require "wits.reload.snapshot"

local forwarding = {}

local kind = require("wits.handles").kind
local merged = require("wits.tables").merged
local ordered_pairs = require("wits.sandbox")._G.pairs

---The table behind each proxy. It moves on at every reload, so that proxies never form a chain.
---@type table<table, table>
local behind = setmetatable({}, { __mode = "k" })

---Old functions and tables that point at a later load's tables, and so must follow each reload.
---@type table<function|table, true>
local redirected = setmetatable({}, { __mode = "k" })

---What old code must still find in a table: its functions, and the constants that were edited.
---@param merge wits.reload.Merge
---@param old table
---@param is_untouched boolean whether the run has left its own keys alone
---@return table? fields nil if the new version would serve it as well
local function own_fields(merge, old, is_untouched)
  local new, fields, is_needed = merge.replacements.values[old], {}, false
  for key, value in next, old do
    local is_as_loaded = rawequal(value, merge.before:loaded_value(old, key))
    local is_same =
      snapshots.is_identical(merge:replacement_of(value), rawget(new, merge:replacement_of(key)))
    if type(value) == "function" or is_as_loaded and not is_same then
      fields[key], is_needed = value, true
    elseif type(value) == "table" and (is_as_loaded or key == "__index") then
      fields[key] = value
      is_needed = is_needed or is_untouched and not merge.old_vs_new:same(value, rawget(new, key))
    end
  end
  return is_needed and fields or nil
end

---Leaves only `fields` in `old`, and has it pass every other read and write on to `new`.
---@param old table
---@param new table
---@param fields table
local function make_proxy(old, new, fields)
  local metatable = merged(debug.getmetatable(old) or {})
  local inherited = setmetatable({}, { __index = metatable.__index })
  function metatable.__index(_, key)
    local value = behind[old][key]
    if value == nil then return inherited[key] end
    return value
  end
  function metatable.__newindex(_, key, value) behind[old][key] = value end
  function metatable.__len() return #behind[old] end
  function metatable.__pairs()
    local step, target, first = ordered_pairs(behind[old])
    return function(_, previous)
      local key = step(target, previous)
      if key ~= nil then return key, old[key] end
    end,
      old,
      first
  end
  behind[old] = new
  for key in next, old do
    rawset(old, key, fields[key])
  end
  debug.setmetatable(old, metatable)
end

---Points a function's variables, or a table's fields, at new tables.
---@param holder function|table
---@param targets table<table, table>
local function redirect(holder, targets)
  if type(holder) == "table" then
    for key, value in next, holder do
      if targets[value] then
        redirected[holder] = true
        rawset(holder, key, targets[value])
      end
    end
    return
  end
  for index = 1, debug.getinfo(holder, "u").nups do
    local target = targets[select(2, debug.getupvalue(holder, index))]
    if target then
      redirected[holder] = true
      debug.setupvalue(holder, index, target)
    end
  end
end

---Old code that goes through a table of constants must find the entries that it knew.
---@param merge wits.reload.Merge
---@param old table
---@return boolean # whether the edit added or removed no entry, other than a function
local function keeps_keys(merge, old)
  local new, count = merge.replacements.values[old], 0
  for key, value in next, old do
    if type(value) ~= "function" then
      if rawget(new, merge:replacement_of(key)) == nil then return false end
      count = count + 1
    end
  end
  for _, value in next, new do
    if type(value) ~= "function" then count = count - 1 end
  end
  return count == 0
end

---@param merge wits.reload.Merge
---@param held table<any, true> old values that the world held, and that old code may yet write to
---@return table<table, "written"|"untouched"> # the old tables to be shared
local function shared_tables(merge, held)
  local shared, seen, queue, before = {}, {}, {}, merge.before
  for old in next, merge.overridden do
    shared[old] = before:changed_keys(old)[1] ~= nil and "written" or nil
  end
  local function visit(old)
    if seen[old] or not (before.fields[old] and merge.replacements.values[old]) then return end
    if kind(old) or rawequal(rawget(old, "_G"), old) then return end
    seen[old], queue[#queue + 1] = true, old
  end
  for old in next, held do
    visit(old)
  end
  for _, old in ipairs(queue) do
    shared[old] = shared[old] or keeps_keys(merge, old) and "untouched" or nil
    before:each_nested(old, visit)
  end
  return shared
end

---@param merge wits.reload.Merge after all its tables are merged
---@param held table<any, true> old values that the world held, and that old code may yet write to
---@param stale table<function, true> the closures that keep their old code
function forwarding.install(merge, held, stale)
  for proxy, target in next, behind do
    behind[proxy] = merge:replacement_of(target)
  end
  local targets = {}
  for old, use in next, shared_tables(merge, held) do
    local fields, new = own_fields(merge, old, use == "untouched"), merge.replacements.values[old]
    if fields then make_proxy(old, new, fields) end
    targets[old] = not fields and new or nil
  end
  if not next(targets) then return end
  for _, holders in ipairs { redirected, stale, merge.before.upvalues, merge.before.fields } do
    for holder in next, holders do
      redirect(holder, targets)
    end
  end
end

return forwarding
