-- Sweeps of whole crowd matches, by the wall clock, starting the processes included.
local harness = require "harness"
local meter = require "meter"

local MATCHES, LENGTH = 24, dofile("scripts/crowd/params.lua").length

local function with(jobs)
  local wits, seeds = harness.build .. "/wits", "1.." .. MATCHES
  return function()
    local start = meter.wall_clock()
    local summary =
      harness.output_of(wits, "sweep", "scripts/crowd", "--seeds", seeds, "--jobs", jobs)
    return { seconds = (meter.wall_clock() - start) / MATCHES, summary = summary }
  end
end

return function(report)
  local one, two = harness.best_of(3, with(1), with(2))
  assert(one.summary == two.summary, "the results depend on the number of jobs")
  report {
    work = "a crowd match in a sweep",
    wits = harness.time(one.seconds),
    peer = LENGTH .. " s, real time",
    ratio = LENGTH / one.seconds,
    least = 250,
  }
  report {
    work = "a sweep with 2 jobs, a crowd match",
    wits = harness.time(two.seconds),
    peer = harness.time(one.seconds) .. ", 1 job",
    ratio = one.seconds / two.seconds,
    least = 1.8,
  }
end
