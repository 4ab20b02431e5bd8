-- Senses: conditions that the core checks without calling Lua.
local misuse = require "wits.misuse"
local parts = require "wits.parts"

---@class wits.BuiltSense
---@field kind string

---A plain function serves too: it holds when it returns a true value, which is what it found.
---@alias wits.Sense wits.BuiltSense|fun(self: wits.Agent): any

---@alias wits.Filter fun(other: wits.Agent, self: wits.Agent): any

---@class wits.sense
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

---Finds the nearest agent with the tag in range.
---@param tag string? nil is anyone
---@param range wits.Amount? nil is unlimited
---@param filter wits.Filter?
---@return wits.BuiltSense
function sense.near(tag, range, filter)
  return parts.nest(looking("near", tag, range, filter), SENSE)
end

---Finds the nearest agent with the tag that is in range, in view and not behind a wall.
---@param tag string?
---@param range wits.Amount?
---@param fov wits.Amount? the full angle; nil is all round
---@param filter wits.Filter?
---@return wits.BuiltSense
function sense.sees(tag, range, fov, filter)
  local sight = looking("sees", tag, range, filter)
  sight.second = fov == nil and math.huge or parts.amount(fov, "sees: fov")
  return parts.nest(sight, SENSE)
end

---Finds the nearest agent with the tag whose body touches this one's.
---@param tag string?
---@param filter wits.Filter?
---@return wits.BuiltSense
function sense.touching(tag, filter)
  local touch = looking("touching", tag, 0, filter)
  return parts.nest(touch, SENSE)
end

---Holds once the order has reached its end.
---@return wits.BuiltSense
function sense.arrived() return parts.nest({ kind = "arrived" }, SENSE) end

---Holds after half a second without progress.
---@return wits.BuiltSense
function sense.blocked() return parts.nest({ kind = "blocked" }, SENSE) end

---Holds after some time in the state; with `most`, a time drawn anew on each entry.
---@param seconds wits.Amount
---@param most wits.Amount?
---@return wits.BuiltSense
function sense.after(seconds, most)
  parts.amount(seconds, "after: seconds")
  if most ~= nil then parts.amount(most, "after: most") end
  if type(seconds) == "number" and type(most) == "number" and most < seconds then
    misuse.raise("after: most (%s) is less than seconds (%s)", most, seconds)
  end
  return parts.nest({ kind = "after", first = seconds, second = most }, SENSE)
end

---Holds once another sense has held for some time without a break, and finds what that does.
---@param inner wits.Sense
---@param seconds wits.Amount
---@return wits.BuiltSense
function sense.held(inner, seconds)
  local held = { parts.sense(inner, "held: argument 1"), kind = "held" }
  held.first = parts.amount(seconds, "held: seconds")
  return parts.nest(held, SENSE)
end

---Holds when another sense does not.
---@param inner wits.Sense
---@return wits.BuiltSense
function sense.no(inner) return combining("no", table.pack(inner)) end

---Finds what the first of the senses that holds does.
---@param ... wits.Sense
---@return wits.BuiltSense
function sense.any(...) return combining("any", table.pack(...)) end

---Holds when all the senses do, and finds what the first does.
---@param ... wits.Sense
---@return wits.BuiltSense
function sense.all(...) return combining("all", table.pack(...)) end

for name, maker in pairs(sense) do
  parts.sense_makers[maker] = name
end

return sense
