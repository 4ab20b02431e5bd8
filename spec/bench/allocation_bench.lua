-- What the core and the binding allocate once every agent's history has filled.
local harness = require "harness"

local TICKS = 300

return function(report)
  local result = harness.run_scene("medley", { warm_up = 900, ticks = TICKS })
  assert(result.transitions > result.agents * 64, "too few transitions to fill the histories")
  report {
    work = ("%d steady ticks of 2,000 busy agents"):format(TICKS),
    wits = ("%d allocations"):format(result.allocations),
    figure = result.allocations,
    most = 0,
  }
end
