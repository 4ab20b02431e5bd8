local WorkerPool = require "wits.app.sweep.worker_pool"
local Plan = require "wits.app.sweep.plan"
local Worker = require "wits.app.cli.worker"
local new_folder = require "spec.support.folder"

describe("a sweep's workers", function()
  it("start before the params are read, and serve to the end", function()
    local folder <close> = new_folder { ["main.lua"] = "return { params = { size = 1 } }" }
    local settings, start = { scene = folder.path, path = {}, set = {} }, spy.on(Worker, "start")
    finally(function() start:revert() end)
    local pool <close> = WorkerPool.new(2, 5)
    assert.spy(start).was.called(2)

    local defaults, done = pool:call("sweep.params", settings), {}
    local plan = Plan.new(settings, 0, Plan.seed_axis "1..5", { { "size", "7" } }, defaults)
    for index, row in pool:perform(plan, { 1, 2, 3, 4, 5 }) do
      if index then done[index] = row.hash and row.seed end
    end
    assert.same({ "1", "2", "3", "4", "5" }, done)
    assert.spy(start).was.called(2)
  end)
end)
