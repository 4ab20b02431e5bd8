-- Sweeps of whole crowd matches, by the wall clock, starting the processes included.
local harness = require "harness"

local MATCHES, LENGTH = 16, 120 -- seconds in a match

local function now() return tonumber(harness.output_of("date", "+%s.%N")) end

local function sweep(jobs, ...)
  local wits, start = harness.build .. "/wits", now()
  local seeds = "1.." .. MATCHES
  local summary =
    harness.output_of(wits, "sweep", "scripts/crowd", "--seeds", seeds, "--jobs", jobs, ...)
  return { seconds = (now() - start) / MATCHES, summary = summary }
end

return function(report)
  local one, two = harness.best_of(2, sweep, 1), harness.best_of(2, sweep, 2)
  local bare = harness.best_of(2, sweep, 1, "--set", "shown_total=0")
  assert(one.summary == two.summary, "the results depend on the number of jobs")
  assert(one.summary == bare.summary, "the results depend on the followers shown")
  report {
    work = "a sweep with 2 jobs, a crowd match",
    wits = harness.time(two.seconds),
    peer = harness.time(one.seconds) .. ", 1 job",
    ratio = one.seconds / two.seconds,
    least = 1.8,
  }
  for _, case in ipairs { { "", one }, { " with no followers shown", bare } } do
    report {
      work = "a crowd match in a sweep" .. case[1],
      wits = harness.time(case[2].seconds),
      peer = LENGTH .. " s, real time",
      ratio = LENGTH / case[2].seconds,
      least = 250,
    }
  end
end
