-- What it costs to read the facts, find a plan and start its first step.
local harness = require "harness"

local AGENTS, TICKS = 1000, 100

return function(report)
  local options = { ticks = TICKS, params = { agents = AGENTS } }
  local result = harness.best_of(3, function() return harness.run_scene("plans", options) end)
  local seconds = result.seconds / AGENTS / TICKS
  report {
    work = "a plan of nine steps, out of twelve",
    wits = harness.time(seconds),
    figure = seconds * 1e6,
    most = 5,
  }
end
