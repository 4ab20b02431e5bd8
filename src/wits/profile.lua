-- Where a world's time goes: by phase of the tick, and by state and callback.
local function_names = require "wits.machine.function_names"
local misuse = require "wits.misuse"
local worlds = require "wits.world"

---@class wits.Cost
---@field machine string
---@field state? string
---@field callback string such as "enter", or "tree action haul"
---@field where? string "file:line"
---@field calls integer
---@field seconds number

---@class wits.SlowTick
---@field tick integer
---@field [integer] number the seconds of each phase

---@class wits.Profile
---@field phases { name: string, seconds: number }[] in the order of the tick
---@field costs wits.Cost[] dearest first; their time is part of the phases'
---@field percentile_99? wits.SlowTick
---@field worst? wits.SlowTick

local profile = {}

local PHASES = { "timers", "update", "senses", "brains", "paths", "motion" }
local NAMED = { ["tree action"] = "tree action %s", sense = "sense %s", filter = "filter %s" }

---Starts measuring afresh, or stops.
---@param world wits.World
---@param on boolean
function profile.set(world, on) worlds.internals(world).core.set_profiled(on) end

---One action may be at several places in a tree, each of which the core counts apart.
---@param rows table[]
---@return wits.Cost[]
local function named(rows)
  local costs, by_action = {}, {}
  for _, row in ipairs(rows) do
    local name = row.action or NAMED[row.callback] and function_names.of(row.script)
    local cost = { machine = row.machine, state = row.state, callback = row.callback }
    cost.where, cost.calls, cost.seconds = misuse.where_defined(row.script), 0, 0
    if row.is_rest then
      cost.machine, cost.state, cost.callback, cost.where = "(others)", nil, "(any)", nil
    elseif name then
      cost.callback = (NAMED[row.callback] or row.callback .. " for %s"):format(name)
      local key =
        table.concat({ row.machine, row.state or "", cost.callback, cost.where or "" }, "\0")
      cost = by_action[key] or cost
      by_action[key] = cost
    end
    if cost.calls == 0 then table.insert(costs, cost) end
    cost.calls, cost.seconds = cost.calls + row.calls, cost.seconds + row.seconds
  end
  return costs
end

---@param world wits.World
---@return wits.Profile
function profile.read(world)
  local seconds, rows, percentile_99, worst = worlds.internals(world).core.costs()
  local phases = {}
  for position, name in ipairs(PHASES) do
    phases[position] = { name = name, seconds = seconds[position] }
  end
  local costs = named(rows)
  table.sort(costs, function(a, b) return a.seconds > b.seconds end)
  return { phases = phases, costs = costs, percentile_99 = percentile_99, worst = worst }
end

return profile
