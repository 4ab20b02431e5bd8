-- The little that busted asks of LuaSystem, from the executable's own clock.
local system = require "wits.os.system"

local at_zero = os.time() - system.clock()

return {
  gettime = function() return at_zero + system.clock() end,
  monotime = system.clock,
  sleep = system.sleep,
}
