-- Old code still runs after a reload: the `exit` of a state that restarts, and closures that could
-- not be updated. This makes it share play's data with the new code, so that a count which `enter`
-- raises and `exit` lowers stays right.
local snapshots = require "wits.scene.snapshot"

local forwarding = {}

local merged = require("wits.tables").merged
local ordered_pairs = require("wits.sandbox")._G.pairs

---The table behind each proxy. It moves on at every reload, so that proxies never form a chain.
---@type table<table, table>
local behind = setmetatable({}, { __mode = "k" })

---What old code must still find in a table: its functions, and the constants that were edited.
---@param merge wits.scene.Merge
---@param old table
---@return table? fields nil if the new version would serve it as well
local function own_fields(merge, old)
  local new, fields, is_needed = merge.heirs.values[old], {}, false
  for key, value in next, old do
    local is_as_loaded = rawequal(value, merge.before:loaded_value(old, key))
    local is_same = snapshots.is_identical(merge:heir_of(value), rawget(new, merge:heir_of(key)))
    if type(value) == "function" or is_as_loaded and not is_same then
      fields[key], is_needed = value, true
    elseif type(value) == "table" and (is_as_loaded or key == "__index") then
      fields[key] = value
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
  function metatable.__pairs() return ordered_pairs(behind[old]) end
  behind[old] = new
  for key in next, old do
    rawset(old, key, fields[key])
  end
  debug.setmetatable(old, metatable)
end

---Points the old scripts' variables and fields at new tables.
---@param snapshot wits.scene.Snapshot
---@param targets table<table, table>
local function redirect(snapshot, targets)
  for fn in next, snapshot.upvalues do
    for index = 1, debug.getinfo(fn, "u").nups do
      local target = targets[select(2, debug.getupvalue(fn, index))]
      if target then debug.setupvalue(fn, index, target) end
    end
  end
  for holder in next, snapshot.fields do
    for key, value in next, holder do
      if targets[value] then rawset(holder, key, targets[value]) end
    end
  end
end

---@param merge wits.scene.Merge after all its tables are merged
function forwarding.install(merge)
  for proxy, target in next, behind do
    behind[proxy] = merge:heir_of(target)
  end
  local targets = {}
  for old in next, merge.overridden do
    if merge.before:changed_keys(old)[1] ~= nil then
      local fields, new = own_fields(merge, old), merge.heirs.values[old]
      if fields then make_proxy(old, new, fields) end
      targets[old] = not fields and new or nil
    end
  end
  if next(targets) then redirect(merge.before, targets) end
end

return forwarding
