-- 10,000 agents that steer round each other, on two threads and on one, by the wall clock.
local harness = require "harness"

local TICKS = 60

local function on(threads)
  local options = { ticks = TICKS, warm_up = 30, threads = threads }
  return function() return harness.run_scene("steering", options) end
end

return function(report)
  local one, two = harness.best_of(5, on(1), on(2))
  assert(one.hash == two.hash, "the hash depends on the number of threads")
  report {
    work = "10,000 steering on 2 threads, a tick",
    wits = harness.time(two.seconds / TICKS),
    peer = harness.time(one.seconds / TICKS) .. ", 1 thread",
    ratio = one.seconds / two.seconds,
    least = 1.6,
  }
end
