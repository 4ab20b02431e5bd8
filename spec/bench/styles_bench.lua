-- What each way of waiting for a player costs, for 10,000 sentries who stand still.
local harness = require "harness"

local AGENTS, TICKS = 10000, 120
local STYLES = {
  { "near", "`when` with sense.near" },
  { "sees", "`when` with sense.sees and a filter" },
  { "await", "`run` that awaits sense.near" },
  { "think", "`reason` with nearest, think = 0.25" },
  { "wait", "`run` with wait(0.25) and nearest" },
  { "script", "`when` with a function that calls nearest" },
  { "reason", "`reason` with nearest, every tick" },
  { "within", "`reason` with within, every tick" },
}

return function(report)
  for _, style in ipairs(STYLES) do
    local options = { warm_up = 15, ticks = TICKS, params = { agents = AGENTS, style = style[1] } }
    local result = harness.best_of(2, function() return harness.run_scene("styles", options) end)
    assert(result.transitions > 0, "no sentry saw a player")
    report {
      work = "a sentry-tick: " .. style[2],
      wits = harness.time(result.seconds / AGENTS / TICKS),
    }
  end
end
