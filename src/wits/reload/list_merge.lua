-- A three-way merge of lists. Items are followed by value rather than by index, so that what the
-- run appended or removed does not collide with what the edit did.
local list_merge = {}

---For each item of `base`, its position in `other`. An item that is gone is matched with whatever
---took its place, if anything did.
---@param base any[]
---@param other any[]
---@return table<integer, integer> positions
---@return table<integer, integer> origins the inverse
local function match(base, other)
  local positions, origins, unmatched = {}, {}, {}
  local function link(from, to)
    positions[from], origins[to] = to, from
  end
  for to = #other, 1, -1 do
    local item = other[to]
    if rawequal(item, base[to]) then
      link(to, to)
    elseif rawequal(item, item) then -- NaN cannot be a key
      unmatched[item] = unmatched[item] or {}
      table.insert(unmatched[item], to)
    end
  end
  for from, item in ipairs(base) do
    local to = not positions[from] and unmatched[item] and table.remove(unmatched[item])
    if to then link(from, to) end
  end
  local last = 0
  for from in ipairs(base) do
    local is_replaced = not positions[from] and last < #other and not origins[last + 1]
    if is_replaced then link(from, last + 1) end
    last = positions[from] or last
  end
  return positions, origins
end

---@param positions table<integer, integer>
---@param count integer
---@return boolean
local function is_reordered(positions, count)
  local last = 0
  for from = 1, count do
    if (positions[from] or last) < last then return true end
    last = positions[from] or last
  end
  return false
end

---The result has the run's order, unless the edit reordered the list too. An item that the edit
---added follows the one that it follows in `new`.
---@param base any[]
---@param current any[]
---@param new any[]
---@return any[] merged
---@return boolean has_conflict whether the edit overrode the run on some item
function list_merge.merge(base, current, new)
  local in_played, played_origins = match(base, current)
  local in_new, new_origins = match(base, new)
  local shared, followers, has_conflict = {}, { [0] = {} }, false
  for to, item in ipairs(new) do
    local from = new_origins[to]
    local is_edited = not (from and rawequal(item, base[from]))
    if in_played[from] then
      shared[#shared + 1] = from
      followers[from] = {}
    elseif is_edited then
      table.insert(followers[shared[#shared] or 0], item)
      has_conflict = has_conflict or from ~= nil
    end
  end

  local merged, count, takes_new_order = followers[0], 0, is_reordered(in_new, #base)
  for position, item in ipairs(current) do
    local from = played_origins[position]
    if in_new[from] then
      count = count + 1
      from = takes_new_order and shared[count] or from
      local loaded, ours, theirs = base[from], current[in_played[from]], new[in_new[from]]
      local is_edited = not rawequal(theirs, loaded)
      if is_edited and not (rawequal(ours, loaded) or rawequal(ours, theirs)) then
        has_conflict = true
      end
      merged[#merged + 1] = ours
      if is_edited then merged[#merged] = theirs end
      table.move(followers[from], 1, #followers[from], #merged + 1, merged)
    elseif not (from and rawequal(item, base[from])) then
      merged[#merged + 1] = item
    end
  end
  return merged, has_conflict
end

---@param fields table
---@return any[]? items nil unless the positive integer keys run from 1 with no gap
function list_merge.items(fields)
  local items, count = {}, 0
  for key, item in next, fields do
    if math.type(key) == "integer" and key > 0 then
      items[key], count = item, count + 1
    end
  end
  for position = 1, count do
    if items[position] == nil then return nil end
  end
  return items
end

---Pairs the items that have the same signature in two versions of a list.
---@param old table<any, integer|false> the position of each signature; false if it is not unique
---@param new table<any, integer|false>
---@return table<integer, integer|false> moves from old positions to new
---@return table<integer, true> taken those new positions
function list_merge.moves(old, new)
  local moves, taken = {}, {}
  for signature, from in next, old do
    local to = from and new[signature]
    if from and to then
      moves[from], taken[to] = to, true
    end
  end
  return moves, taken
end

return list_merge
