-- Senses: conditions that the core checks without calling Lua.
local misuse = require "wits.misuse"
local parts = require "wits.machine.nodes"

local sense = {}

local SENSE = { __name = "wits.sense" }

---@param kind string
---@param tag any
---@param range any
---@param filter any
---@return table
local function looking(kind, tag, range, filter)
  if tag ~= nil then misuse.check_name(tag, kind .. ": tag") end
  if filter ~= nil then misuse.check_type(filter, "function", kind .. ": filter") end
  range = range == nil and math.huge or parts.amount(range, kind .. ": range")
  return { kind = kind, tag = tag, first = range, filter = filter }
end

---@param kind string
---@param operands table as table.pack gives them
---@return wits.BuiltSense
local function combining(kind, operands)
  local combined = { kind = kind }
  for position = 1, math.max(operands.n, 1) do
    combined[position] = parts.sense(operands[position], ("%s: argument %d"):format(kind, position))
  end
  return parts.nest(combined, SENSE)
end

function sense.near(tag, range, filter)
  return parts.nest(looking("near", tag, range, filter), SENSE)
end

function sense.sees(tag, range, fov, filter)
  local sight = looking("sees", tag, range, filter)
  sight.second = fov == nil and math.huge or parts.amount(fov, "sees: fov")
  return parts.nest(sight, SENSE)
end

function sense.touching(tag, filter)
  local touch = looking("touching", tag, 0, filter)
  return parts.nest(touch, SENSE)
end

function sense.arrived() return parts.nest({ kind = "arrived" }, SENSE) end

function sense.blocked() return parts.nest({ kind = "blocked" }, SENSE) end

function sense.after(seconds, most)
  parts.amount(seconds, "after: seconds")
  if most ~= nil then parts.amount(most, "after: most") end
  if type(seconds) == "number" and type(most) == "number" and most < seconds then
    misuse.raise("after: most (%s) is less than seconds (%s)", most, seconds)
  end
  return parts.nest({ kind = "after", first = seconds, second = most }, SENSE)
end

function sense.held(inner, seconds)
  local held = { parts.sense(inner, "held: argument 1"), kind = "held" }
  held.first = parts.amount(seconds, "held: seconds")
  return parts.nest(held, SENSE)
end

function sense.no(inner, ...)
  if ... ~= nil then misuse.raise("no takes one sense: put them in sense.any") end
  return combining("no", table.pack(inner))
end

function sense.any(...) return combining("any", table.pack(...)) end

function sense.all(...) return combining("all", table.pack(...)) end

for name, maker in pairs(sense) do
  parts.sense_makers[maker] = name
end

return sense
