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

-- Each job's best of three rounds, in which the sides take turns.
local function measure(layout)
  local best = { wits = {}, nanoflann = {} }
  for _ = 1, 3 do
    for _, side in ipairs { "wits", "nanoflann" } do
      for job, result in pairs(harness.result_of(harness.program "neighbours", side, layout)) do
        local before = best[side][job]
        if not before or result.seconds < before.seconds then best[side][job] = result end
      end
    end
  end
  return best.wits, best.nanoflann
end

return function(report)
  for _, layout in ipairs(LAYOUTS) do
    local wits, peer = measure(layout.name)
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
