local solo = require "spec.support.solo"

it("a callback is not blamed for time in which it had no processor", function()
  local function nap(self) self.rested = os.execute "sleep 0.3" end
  local bob = solo({ { "a", { enter = nap } } }, { limits = { seconds = 0.1 } })
  assert.is_true(bob.rested)
end)
