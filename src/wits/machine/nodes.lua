-- What senses and tree nodes have in common: inside, both are plain data nested to a limit.
local core = require "wits.core"
local handles = require "wits.handles"
local misuse = require "wits.misuse"

---@class wits.SensePart
---@field kind string
---@field tag? string
---@field first? wits.Amount a range, or seconds
---@field second? wits.Amount an angle, or the most seconds
---@field filter? wits.Filter
---@field [integer] wits.SensePart|function

---@class wits.NodePart
---@field kind string
---@field amount? wits.Amount
---@field sense? wits.SensePart|function
---@field name? string
---@field script? function
---@field [integer] wits.NodePart

local parts = {}

---The names of wits.sense's functions. Any function serves as a sense, but not one of these.
---@type table<function, string>
parts.sense_makers = {}

---@param part table with its children as items
---@param metatable table
---@return any handle
function parts.nest(part, metatable)
  local depth = 0
  for _, child in ipairs(part) do
    depth = math.max(depth, type(child) == "table" and rawget(child, "depth") or 1)
  end
  if depth >= core.deepest then misuse.raise("past the limit of %d levels of nesting", depth) end
  rawset(part, "depth", depth + 1)
  return handles.wrap(setmetatable(part, metatable))
end

---@param value any
---@param what string
---@return wits.Amount
function parts.amount(value, what)
  if not (type(value) == "number" and value >= 0 or misuse.is_callable(value)) then
    misuse.wrong(what, "a number that is not negative, or a function", value)
  end
  return value
end

---@param value any
---@param what string
---@return wits.SensePart|function
function parts.sense(value, what)
  local maker = parts.sense_makers[value]
  if maker then misuse.raise("%s has not been called: write sense.%s()", what, maker) end
  if not (misuse.is_a(value, "sense") or misuse.is_callable(value)) then
    misuse.wrong(what, "a sense or a function", value)
  end
  return handles.inside(value)
end

return parts
