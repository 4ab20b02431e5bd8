-- The window's frame rate with 10,000 agents, bare and with every panel and overlay open.
local harness = require "harness"

local function measure(panels)
  local program = harness.folder .. "/frames_spec.lua"
  return harness.result_of("env", "PANELS=" .. panels, harness.build .. "/wits", "test", program)
end

return function(report) end
