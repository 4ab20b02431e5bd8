local profile = require "wits.profile"
local wits = require "wits"

describe("a profile", function()
  local function toil()
    local sum = 0
    for number = 1, 100000 do
      sum = sum + number
    end
  end

  local function idle() end

  local function profiled(spec)
    local world = wits.world()
    profile.set(world, true)
    world:spawn { brain = wits.machine("worker"):state("busy", spec) }
    world:step(10)
    return profile.read(world), world
  end

  it("names the dearest callback first, with its state, file and line", function()
    local costs = profiled({ act = idle, stay = toil }).costs
    assert.equal(2, #costs)
    assert.same(
      { "worker", "busy", "stay", 10 },
      { costs[1].machine, costs[1].state, costs[1].callback, costs[1].calls }
    )
    assert.matches(
      "profile_spec.lua:" .. debug.getinfo(toil, "S").linedefined .. "$",
      costs[1].where
    )
  end)

  it("counts a callback's time in the phase that called it", function()
    local result = profiled { stay = toil }
    assert.equal("brains", result.phases[4].name)
    assert.is_true(result.phases[4].seconds >= result.costs[1].seconds)
  end)

  it("charges every stretch of a coroutine to its function", function()
    local costs = profiled({
      run = function(self)
        while true do
          self:wait(0)
        end
      end,
    }).costs
    assert.same({ 1, "run", 11 }, { #costs, costs[1].callback, costs[1].calls })
  end)

  it("keeps to 4,096 rows, and counts every call, when machines are made without end", function()
    local world, calls = wits.world(), 0
    profile.set(world, true)
    for _ = 1, 4200 do
      local brain = wits.machine("brief"):state("a", { enter = function() return world end })
      world:spawn({ brain = brain }):despawn()
      world:step()
    end
    local costs = profile.read(world).costs
    for _, cost in ipairs(costs) do
      calls = calls + cost.calls
    end
    assert.same({ 4096, 4200 }, { #costs, calls })
  end)

  it("starts afresh, and measures nothing when off", function()
    local _, world = profiled { stay = idle }
    profile.set(world, false)
    world:step()
    assert.same({}, profile.read(world).costs)
    assert.equal(0, profile.read(world).phases[4].seconds)
  end)
end)
