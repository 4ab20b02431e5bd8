-- Calls `open` so that the runs it opens get an arena, even under WITS_MALLOC=1. Without one, a run
-- has no snapshots, and one that gets stuck can only be abandoned.
local system = require "wits.os.system"

return function(open, ...)
  local on_heap = os.getenv("WITS_MALLOC") or ""
  system.setenv("WITS_MALLOC", "")
  local opened = open(...)
  system.setenv("WITS_MALLOC", on_heap)
  return opened
end
