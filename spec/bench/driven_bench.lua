-- A LuaJIT game that owns the positions of 1,000 agents, against a C host.
local harness = require "harness"

local ROWS = {
  { title = "in and out", steps = 0, way = "bulk", most = 1.5 },
  { title = "in and out, with the tick", steps = 1, way = "bulk", most = 1.5 },
  { title = "one by one, with the tick", steps = 1, way = "single" },
}

return function(report)
  local script = harness.folder .. "/driven.lua"
  for _, row in ipairs(ROWS) do
    local ours, peer = harness.best_of(
      3,
      function() return harness.result_of("luajit", script, harness.build, row.steps, row.way) end,
      function() return harness.result_of(harness.program "driven", row.steps) end
    )
    harness.check_same("the last agent's x", ours.x, peer.x, 1e-3)
    report {
      work = "1,000 driven agents from LuaJIT, " .. row.title,
      wits = harness.time(ours.seconds),
      peer = harness.time(peer.seconds) .. ", C",
      ratio = ours.seconds / peer.seconds,
      most = row.most,
    }
  end
end
