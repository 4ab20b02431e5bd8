-- What senses and tree nodes have in common: both are plain data, nested to a limit.
local core = require "wits.core"
local misuse = require "wits.misuse"

---A number, or a function that gives one for each agent.
---@alias wits.Amount number|fun(self: wits.Agent): number

local parts = {}

---The names of wits.sense's functions. Any function serves as a sense, but not one of these.
---@type table<function, string>
parts.sense_makers = {}

---@generic T: table
---@param part T with its children as items
---@param metatable table
---@return T
function parts.nest(part, metatable)
  local depth = 0
  for _, child in ipairs(part) do
    depth = math.max(depth, type(child) == "table" and rawget(child, "depth") or 1)
  end
  if depth >= core.deepest then misuse.raise("past the limit of %d levels of nesting", depth) end
  rawset(part, "depth", depth + 1)
  return setmetatable(part, metatable)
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
---@return wits.Sense
function parts.sense(value, what)
  local maker = parts.sense_makers[value]
  if maker then misuse.raise("%s has not been called: write sense.%s()", what, maker) end
  if not (misuse.is_a(value, "sense") or misuse.is_callable(value)) then
    misuse.wrong(what, "a sense or a function", value)
  end
  return value
end

return parts
