-- The window's frame rate with 10,000 agents, under Xvfb: bare, and with panels and overlays open.
local harness = require "harness"
local json = require "dkjson"

return function(report)
  local screen = "--server-args=-screen 0 1280x800x24"
  local wits, frames = harness.build .. "/wits", harness.folder .. "/frames.lua"
  local output = harness.output_of("xvfb-run", "-a", screen, wits, "test", frames)
  local seconds = json.decode(output:match "%b{}")
  for _, row in ipairs { { "bare", "", 60 }, { "open", ", four panels and all overlays", 30 } } do
    local rate = 1 / seconds[row[1]]
    report {
      work = "the window, 10,000 guards" .. row[2],
      wits = ("%.0f frames a second"):format(rate),
      figure = rate,
      least = row[3],
    }
  end
end
