-- Carries what scripts wrote into `world.map` over to an edited map: a three-way merge of the map
-- as read, as it is now and as newly read. Objects are matched by id, and layers by name.
local list_merge = require "wits.reload.list_merge"
local tables = require "wits.tables"

---@alias wits.MapCopies table<table, table> a shallow copy of each table in a map, as it was read

local map_merge = {}

local IDENTITY = { objects = "id", layers = "name" }

---@param map wits.Map
---@return wits.MapCopies
function map_merge.copy(map)
  local copies, queue = {}, { map }
  for _, original in ipairs(queue) do
    copies[original] = copies[original] or tables.merged(original)
    for _, value in next, original do
      if type(value) == "table" and not copies[value] then queue[#queue + 1] = value end
    end
  end
  return copies
end

---@param copies wits.MapCopies
---@return boolean # whether a value of the old map, as it was read, equals one of the new
local function is_same(copies, old, new)
  if not (copies[old] and type(new) == "table") then return old == new end
  for key, value in next, copies[old] do
    if not is_same(copies, value, new[key]) and type(value) ~= "function" then return false end
  end
  for key in next, new do
    if copies[old][key] == nil then return false end
  end
  return true
end

---@param copies wits.MapCopies
---@param old table
---@param new table? nil if the edit removed it
---@return integer dropped how many changes the edit overrode
local function merge_fields(copies, old, new)
  local loaded, dropped = copies[old], 0
  for key in next, tables.merged(loaded, old) do
    local current, edited = rawget(old, key), new and rawget(new, key)
    if rawequal(current, loaded[key]) then
      local inner = type(edited) == "table" and edited or nil
      if copies[current] then dropped = dropped + merge_fields(copies, current, inner) end
    elseif new and is_same(copies, loaded[key], edited) then
      rawset(new, key, current)
    elseif not rawequal(current, edited) then
      dropped = dropped + 1
    end
  end
  return dropped
end

---@param copies wits.MapCopies
---@param old table[]
---@param new table[]
---@param identity string the field that tells the items apart; equal ones are taken in order
---@return integer dropped
local function merge_items(copies, old, new, identity)
  local candidates, replacements, base, current, dropped = {}, {}, {}, {}, 0
  for position = #new, 1, -1 do
    local id = new[position][identity] or ""
    candidates[id] = candidates[id] or {}
    table.insert(candidates[id], new[position])
  end
  for position, item in ipairs(copies[old]) do
    replacements[item] = table.remove(candidates[copies[item][identity] or ""] or {})
    base[position] = replacements[item] or item
    dropped = dropped + merge_fields(copies, item, replacements[item])
  end
  for position, item in ipairs(old) do
    current[position] = replacements[item] or item
  end
  local items, has_conflict = list_merge.merge(base, current, new)
  table.move(items, 1, math.max(#items, #new), 1, new)
  return dropped + (has_conflict and 1 or 0)
end

---@param copies wits.MapCopies of the old map
---@param old wits.Map
---@param new wits.Map? nil to carry nothing over
---@return integer dropped how many changes were not carried over
function map_merge.merge(copies, old, new)
  local dropped, loaded = 0, copies[old]
  for key, identity in next, new and IDENTITY or {} do
    if rawequal(old[key], loaded[key]) then
      dropped = dropped + merge_items(copies, old[key], assert(new)[key], identity)
      copies[old[key]] = nil -- done, so the fields' merge passes over it
    end
  end
  return dropped + merge_fields(copies, old, new)
end

return map_merge
