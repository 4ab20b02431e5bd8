local in_arena = require "spec.support.in_arena"
local installation = require "wits.app.installation"
local runs = require "wits.host.run"

local MEGABYTE = 1024 * 1024
local run

local function open(services)
  return runs.open(installation.library, "spec.host.guest", services or {})
end

local function ask(...) return select(2, assert(run:request(...))) end

after_each(function() run:close() end)

describe("marshalling", function()
  before_each(function()
    run = open {
      add = function(_, a, b) return a + b, "done" end,
      fail = function() error("no disk", 0) end,
      reenter = function() return run:request("echo") end,
    }
  end)

  it("copies plain data both ways, integers as integers", function()
    local data = { 1, 2.5, "a\0b", true, nested = { [false] = 0, [2.5] = {} } }
    local copy, nothing, last = ask("echo", data, nil, 3)
    assert.same(data, copy)
    assert.not_equal(data, copy)
    assert.equal("integer", math.type(copy[1]))
    assert.same({ nil, 3 }, { nothing, last })
  end)

  it("keeps cycles and sharing", function()
    local shared = {}
    shared.self = shared
    local a, b = ask("echo", shared, { shared })
    assert.is_true(a.self == a and b[1] == a)
  end)

  it("runs no metamethod", function()
    local copy = ask(
      "evaluate",
      "return setmetatable({ 1 }, { __pairs = error, __len = error, __index = error })"
    )
    assert.same({ 1 }, copy)
    assert.is_nil(getmetatable(copy))
  end)

  it("refuses the rest, and goes on working", function()
    assert.same({ false, "a function is not plain data" }, { run:request("echo", { print }) })
    assert.error_matches(function() run:request("evaluate", "return print") end, "not plain data")
    local deep = "local t = {} for _ = 1, 1e5 do t = { t } end return t"
    assert.error_matches(function() run:request("evaluate", deep) end, "nested more than")
    assert.equal(1, ask("echo", 1))
  end)

  it("lets the run use the host's services", function()
    assert.same({ 5, "done" }, { ask("relay", "add", 2, 3) })
    assert.same({ false, "no disk" }, { run:request("relay", "fail") })
    assert.matches("a request is under way", select(2, run:request("relay", "reenter")))
  end)
end)

describe("the arena", function()
  before_each(function() run = in_arena(open) end)

  local function snapshot_size() return select(2, run:snapshot()) end

  it("brings back closures and coroutines", function()
    ask(
      "evaluate",
      "kept.count = coroutine.wrap(function() for i = 1, 9 do coroutine.yield(i) end end)"
    )
    assert.equal(1, ask("evaluate", "return kept.count()"))
    local snapshot = run:snapshot()
    for _ = 1, 2 do
      assert.same({ 2, 3 }, { ask("evaluate", "return kept.count(), kept.count()") })
      ask("evaluate", "kept.count = nil; collectgarbage()")
      run:restore(snapshot)
    end
  end)

  it("keeps every block intact through churn, snapshots and restores", function()
    for seed = 1, 5 do
      local snapshot = run:snapshot()
      local straight = ask("churn", seed, 1000)
      ask("churn", -seed, 300)
      run:restore(snapshot)
      assert.equal(straight, ask("churn", seed, 1000))
    end
  end)

  it("leaves a spike of garbage out of later snapshots", function()
    local before = snapshot_size()
    ask("evaluate", "kept.spike = {} for i = 1, 3e5 do kept.spike[i] = { i } end")
    ask("evaluate", "kept.above = ('x'):rep(1e5)")
    assert.is_true(snapshot_size() > 20 * MEGABYTE)
    ask("evaluate", "kept.spike = nil; collectgarbage(); collectgarbage()")
    assert.is_true(snapshot_size() < before + MEGABYTE)
  end)

  it("refuses memory past its limit, and joins what is freed", function()
    run:limit(16 * MEGABYTE)
    local hoard = "local all = {} for i = 1, 1e7 do all[i] = { i } end"
    assert.same({ false, "not enough memory" }, { run:request("evaluate", hoard) })
    assert.equal(6e6, ask("evaluate", "collectgarbage(); return #('x'):rep(6e6)"))
  end)

  it("refuses another run's snapshot", function()
    local snapshot, other = run:snapshot(), open()
    assert.error_matches(function() other:restore(snapshot) end, "another run")
    other:close()
  end)
end)
