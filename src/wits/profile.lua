-- Where a world's time goes: by phase of the tick, and by state and callback.
local misuse = require "wits.misuse"
local worlds = require "wits.world"

---@class wits.Cost
---@field machine string
---@field state? string
---@field callback string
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

---Starts measuring afresh, or stops.
---@param world wits.World
---@param on boolean
function profile.set(world, on) worlds.internals(world).core.set_profiled(on) end

---@param world wits.World
---@return wits.Profile
function profile.read(world)
  local seconds, costs, percentile_99, worst = worlds.internals(world).core.costs()
  local phases = {}
  for position, name in ipairs(PHASES) do
    phases[position] = { name = name, seconds = seconds[position] }
  end
  for _, cost in ipairs(costs) do
    if cost.is_rest then
      cost.machine, cost.state, cost.callback = "(others)", nil, "(any)"
    else
      cost.where = misuse.where_defined(cost.script)
    end
    cost.script, cost.is_rest = nil, nil
  end
  table.sort(costs, function(a, b) return a.seconds > b.seconds end)
  return { phases = phases, costs = costs, percentile_99 = percentile_99, worst = worst }
end

return profile
