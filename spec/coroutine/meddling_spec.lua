-- Scripts that get hold of the coroutine of a `run`, and resume or close it themselves.
local solo = require "spec.support.solo"
require "wits.assert"

describe("a run whose coroutine a script has kept", function()
  local kept

  local function waiting(go_on)
    local function run(self)
      kept = coroutine.running()
      coroutine.yield()
      return go_on(self)
    end
    return solo { { "a", { run = run } }, { "b" } }
  end

  it("may leave its state while that script is running it", function()
    local bob = waiting(function(self)
      self:switch("b")
      return ("still here"):upper()
    end)
    assert.same({ true, "STILL HERE" }, { coroutine.resume(kept) })
    assert.in_state(bob, "b")
  end)

  it("is a fault if it falls due while that script is running it", function()
    waiting(function(self) return select(2, pcall(self.world.step, self.world)) end)
    local _, message = assert(coroutine.resume(kept))
    assert.matches("meddling_spec.lua:%d+: a script resumed or closed the coroutine", message)
  end)

  it("is a fault if it falls due after that script has closed it", function()
    local _, world = waiting(error)
    coroutine.close(kept)
    assert.error_matches(function() world:step() end, "a script resumed or closed the coroutine")
  end)
end)
