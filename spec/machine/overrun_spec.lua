local solo = require "spec.support.solo"
local system = require "wits.os.system"

it("a callback is not blamed for time in which it had no processor", function()
  local function nap(self)
    system.sleep(0.3)
    self.rested = true
  end
  local bob = solo({ { "a", { enter = nap } } }, { limits = { seconds = 0.1 } })
  assert.is_true(bob.rested)
end)
