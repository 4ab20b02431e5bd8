local state_diff = require "wits.debug.state_diff"
local wits = require "wits"

local brain = wits.machine("brain"):state("idle", { on = { go = "idle" } })

-- Each case fills a world in two ways, by its last argument: 1 is the old way, and 2 the new.
local CASES = {
  ["guard #1: stock.wood is 2, not 1"] = function(guard, _, n) guard.stock = { wood = n } end,
  ['world.data.score["red team"][1] is 0.2, not 0.1'] = function(_, data, n)
    data.score = { ["red team"] = { n / 10 }, unknown = 0 / 0 }
  end,
  ["guard #1: grudges[guard #1] is 2, not 1"] = function(guard, _, n)
    guard.grudges = { [guard] = n }
  end,
  ["guard #1: <payload of 'idle'>.x is 2, not 1"] = function(guard, _, n)
    guard:fire("go", { x = n })
  end,
  ["guard #1: <payload of timer 'go'> is 2, not 1"] = function(guard, _, n)
    guard:fire_after(1, "go", n)
  end,
  ["world.data.set.<key>.hp is 2, not 1"] = function(_, data, n)
    data.set = { [{ hp = 7 }] = true, [{ hp = n }] = true, [{ hp = 8 }] = true }
  end,
  ["guard #1: foe is guard #1, not nil"] = function(guard, _, n)
    guard.foe = n == 2 and guard or nil
  end,
  ["world.data.b is shared with other fields than before"] = function(_, data, n)
    data.a = {}
    data.b = n == 1 and data.a or {}
  end,
  ["world.data.list.to.to.to.to….to.to.to.to.to.to is 2, not 1"] = function(_, data, n)
    data.list = n
    for _ = 1, 1000 do
      data.list = { to = data.list }
    end
  end,
  ["guard #1 moves differently"] = function(guard, data, n)
    data.loop = data
    guard:set { x = n }
  end,
}

describe("a difference between two worlds is named", function()
  for text, fill in pairs(CASES) do
    it(text, function()
      local function log(n)
        local world = wits.world()
        fill(world:spawn { name = "guard", brain = brain }, world.data, n)
        return state_diff.capture(world)
      end
      assert.equal(text, (state_diff.difference(log(1), log(2))))
    end)
  end
end)
