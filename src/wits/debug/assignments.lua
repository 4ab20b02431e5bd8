-- Reads the values that a statement assigns, from a hook before it runs and one after. No
-- metamethod runs. A `level` is that of the script's function on the stack, as the caller counts.
local getlocal, getupvalue = debug.getlocal, debug.getupvalue

local DEEPEST_INDEX = 8 -- tables in a chain of __index

---A target of a statement, in one place from which its function is called.
---@class wits.Assignment
---@field target wits.AssignmentTarget
---@field slots table<string, integer> of the names in it: a local's, or minus an upvalue's
---@field next_slot? integer the first that is free before the statement; 0 if unknown

---Where a value is about to go, and what is there now.
---@class wits.Destination
---@field container? table none for a variable
---@field key? any
---@field before? any

local assignments = {}

local function metafield(container, name)
  local metatable = debug.getmetatable(container)
  return metatable and rawget(metatable, name)
end

local function index(container, key)
  for _ = 1, DEEPEST_INDEX do
    if type(container) ~= "table" then return nil end
    local value = rawget(container, key)
    if value ~= nil then return value end
    container = metafield(container, "__index")
  end
end

---@return integer? slot of the innermost local of that name
---@return integer count of all that are in scope
local function find_local(level, name)
  local slot, count = nil, 0
  while true do
    local each = getlocal(level + 1, count + 1)
    if not each or each == "(temporary)" then return slot, count end
    count = count + 1
    if each == name then slot = count end
  end
end

local function find_upvalue(fn, name)
  for slot = 1, math.huge do
    local each = getupvalue(fn, slot)
    if not each or each == name then return each and -slot end
  end
end

---@return any value
---@return table? globals if it is one of them
local function variable(level, fn, slots, name)
  local slot = slots[name]
  if slot then
    if slot < 0 then return (select(2, getupvalue(fn, -slot))) end
    local found, value = getlocal(level + 1, slot)
    if found == name then return value end
  end
  slots[name] = find_local(level + 1, name) or find_upvalue(fn, name)
  if slots[name] then return (variable(level + 1, fn, slots, name)) end
  local globals = name ~= "_ENV" and variable(level + 1, fn, slots, "_ENV") or nil
  return index(globals, name), globals
end

---@param path wits.KeyPath
---@param length integer how many of its keys to follow
local function follow(level, fn, slots, path, length)
  if not path.name then return path.value end
  local value = variable(level + 1, fn, slots, path.name)
  for i = 1, length do
    value = index(value, path[i].value or follow(level + 1, fn, slots, path[i], #path[i]))
  end
  return value
end

---@param bound wits.Bound
---@return number?
local function value_of_bound(level, fn, slots, bound)
  local value = follow(level + 1, fn, slots, bound.path, #bound.path) ---@type any
  if bound.operator == "#" then
    local is_plain = type(value) == "table" and not metafield(value, "__len")
    value = (is_plain or type(value) == "string") and rawlen(value)
  end
  if type(value) ~= "number" then return nil end
  return (bound.operator == "-" and -value or value) + bound.offset
end

---Whether a numeric `for` that is about to start is sure to have no rounds.
---@param bounds wits.Bound[]
---@param slots table<string, integer> as in a wits.Assignment
---@return boolean
function assignments.is_empty_range(level, fn, bounds, slots)
  local from = value_of_bound(level + 1, fn, slots, bounds[1])
  local to = value_of_bound(level + 1, fn, slots, bounds[2])
  local step = not bounds[3] and 1 or value_of_bound(level + 1, fn, slots, bounds[3])
  if not (from and to and step) then return false end
  return step > 0 and from > to or step < 0 and from < to
end

---@param assignment wits.Assignment
---@param destination wits.Destination is filled in
function assignments.before(level, fn, assignment, destination)
  local target, slots, container, key = assignment.target, assignment.slots, nil, nil
  if target.declared then
    assignment.next_slot = assignment.next_slot or select(2, find_local(level + 1)) + 1
  elseif target.appends then
    container = follow(level + 1, fn, slots, target, #target)
    key = type(container) == "table" and rawlen(container) + 1 or nil
  elseif target[1] then
    local last = target[#target]
    container = follow(level + 1, fn, slots, target, #target - 1)
    key = last.value or follow(level + 1, fn, slots, last, #last)
  else
    destination.before, container = variable(level + 1, fn, slots, target.name)
    key = target.name
  end
  destination.container, destination.key = container, key
  if container then destination.before = index(container, key) end
end

---@param assignment wits.Assignment
---@return boolean found
---@return any value
local function declared(level, assignment)
  local name = assignment.target.name --[[@as string]]
  local slots = assignment.slots
  local slot = slots[name] or find_local(level + 1, name)
  local first, position = assignment.next_slot, assignment.target.position
  if not slot or slot < first then
    -- The last local of a block is out of scope by now, but its value is still there.
    if not position or first == 0 then return false end
    return true, (select(2, getlocal(level + 1, first + position - 1)))
  end
  slots[name] = slot
  local found, value = getlocal(level + 1, slot)
  return found == name or position ~= nil, value
end

---@param level integer? none if the function has left the stack
---@param assignment wits.Assignment
---@param destination wits.Destination
---@return boolean assigned as far as can be told
---@return any value
function assignments.after(level, fn, assignment, destination)
  local target, container = assignment.target, destination.container
  local value
  if container or target[1] or target.appends then
    if type(container) ~= "table" or destination.key == nil then return false end
    value = rawget(container, destination.key)
    if value == nil and metafield(container, "__newindex") then return false end
  elseif not level then
    return false
  elseif target.declared then
    local found, new = declared(level + 1, assignment)
    return found, new
  else
    value = variable(level + 1, fn, assignment.slots, target.name)
  end
  return target.whole or not (target.conditional and rawequal(value, destination.before)), value
end

---@param assignment wits.Assignment one that has been read before
---@return integer? slot if all that it takes is to read that local afterwards
function assignments.plain_slot(assignment)
  local target = assignment.target
  local slot = not (target[1] or target.appends or target.conditional)
    and assignment.slots[target.name]
  return slot and slot > 0 and slot or nil
end

return assignments
