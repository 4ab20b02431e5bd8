-- Coroutines that have ended serve again, so that a crowd's waiting makes no garbage.
local wits = require "wits"

local function crowd_that_runs(run, count)
  local machine = wits.machine("m")
  machine:state("busy", { run = run, on = { rest = "idle" } })
  machine:state("idle", { on = { work = "busy" } })
  local faults = {}
  local world = wits.world { on_fault = function(fault) table.insert(faults, fault.message) end }
  for _ = 1, count do
    world:spawn { brain = machine }
  end
  local agents = world:agents()
  local function fire(event)
    for _, agent in ipairs(agents) do
      agent:fire(event)
    end
    world:step()
  end
  local function start_over()
    fire "rest"
    fire "work"
  end
  world:step()
  return start_over, faults
end

describe("a coroutine that was closed while it waited", function()
  it("is not left to the collector", function()
    local start_over = crowd_that_runs(function(self) self:wait(100) end, 100)
    start_over()
    collectgarbage "stop"
    finally(function() collectgarbage "restart" end)
    local before = collectgarbage "count"
    for _ = 1, 10 do
      start_over()
    end
    assert.is_true(collectgarbage "count" - before < 100) -- new ones would take 1,000 KB
  end)

  it("leaves no handler of an xpcall to the next", function()
    local runs, handled = 0, false
    local start_over, faults = crowd_that_runs(function(self)
      runs = runs + 1
      if runs > 1 then error("the second run fails", 0) end
      xpcall(self.wait, function() handled = true end, self, 100)
    end, 1)
    start_over()
    assert.is_false(handled)
    assert.matches("the second run fails", faults[1])
  end)

  it("stays dead for a script that kept it", function()
    local kept = {}
    local start_over = crowd_that_runs(function(self)
      table.insert(kept, (coroutine.running()))
      self:wait(100)
    end, 1)
    start_over()
    assert.same({ "dead", "suspended" }, { coroutine.status(kept[1]), coroutine.status(kept[2]) })
  end)
end)
