-- A million guards against 100,000.
local harness = require "harness"

local function with(guards)
  local params = { guards = guards, style = "senses" }
  return function()
    return harness.run_scene("guards", { ticks = 300, params = params, weigh = true })
  end
end

local function megabytes(result) return ("%.0f MB"):format(result.bytes / 1e6) end

return function(report)
  local few, many = harness.best_of(2, with(100000), with(1000000))
  harness.check_same("a tenth of the transitions", many.transitions / 10, few.transitions, 0.1)
  report {
    work = "a million guards, 300 ticks",
    wits = harness.time(many.seconds),
    peer = harness.time(few.seconds) .. ", 100,000",
    ratio = many.seconds / few.seconds,
    most = 12,
  }
  report {
    work = "a million guards, memory",
    wits = megabytes(many),
    peer = megabytes(few) .. ", 100,000",
    ratio = many.bytes / few.bytes,
    most = 12,
  }
end
