-- The neighbour index against nanoflann: see programs/neighbours.cpp for what each side does.
local harness = require "harness"

local LAYOUTS = {
  { name = "uniform", least = { rebuild = 15, nearest = 8, within = 8 } },
  { name = "clustered", least = { rebuild = 4, nearest = 4, within = 4 } },
}
local JOBS = {
  { name = "rebuild", title = "rebuild, a point" },
  { name = "nearest", title = "nearest" },
  { name = "within", title = "all within 5 m" },
}

return function(report)
  local program = harness.program "neighbours"
  for _, layout in ipairs(LAYOUTS) do
    local wits = harness.result_of(program, "wits", layout.name)
    local peer = harness.result_of(program, "nanoflann", layout.name)
    for _, job in ipairs(JOBS) do
      local ours, theirs = wits[job.name], peer[job.name]
      harness.check_same(job.title, ours.proof, theirs.proof, 1e-4)
      report {
        work = ("%s points: %s"):format(layout.name, job.title),
        wits = harness.time(ours.seconds),
        peer = harness.time(theirs.seconds) .. ", nanoflann",
        ratio = theirs.seconds / ours.seconds,
        least = layout.least[job.name],
      }
    end
  end
end
