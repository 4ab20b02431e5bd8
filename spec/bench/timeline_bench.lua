-- Going back in the crowd game: the slowest jump, what snapshots cost, and the slowest redo.
local harness = require "harness"
local json = require "dkjson"

return function(report)
  local timing = harness.folder .. "/timeline_timing.lua"
  local result =
    json.decode(harness.output_of(harness.build .. "/wits", "test", timing):match "%b{}")
  local share = 100 * result.snapshots / (result.playing - result.snapshots)
  report {
    work = "crowd game, slowest of 200 jumps within a minute (ms)",
    wits = harness.time(result.jump),
    figure = result.jump * 1000,
    most = 50,
  }
  report {
    work = "crowd game, time on snapshots (% of the ticks')",
    wits = ("%.1f %%, %.0f MB"):format(share, result.bytes / 1e6),
    figure = share,
    most = 5,
  }
  report {
    work = "crowd game, slowest of 3 redos of 10 s (ms)",
    wits = harness.time(result.redo),
    figure = result.redo * 1000,
    most = 200,
  }
end
