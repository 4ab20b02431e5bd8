-- Which finding an action is given. A flag finds the value of the agent's field of that name.
local chart = require "spec.support.chart"
local wits = require "wits"

local tree = wits.tree
local step = chart.step

local function finds(field) return tree.condition(chart.flag(field)) end
local function tells(label)
  return tree.action(function(self, found) chart.note(self, label .. "=" .. tostring(found)) end)
end
local rest = tree.wait(math.huge)

local function ticking(root)
  local bob = chart.spawn { { "a", tree = root } }
  bob.foe, bob.friend = "wolf", "dog"
  return bob
end

describe("a finding", function()
  it("stays in its branch of a parallel, and then goes on to what follows", function()
    local bob = ticking(tree.sequence {
      tree.parallel {
        tree.sequence { finds "foe", tree.wait(0.2), tells "a" },
        tree.sequence { finds "friend", tree.wait(0.1), tells "b" },
        tree.sequence { tree.wait(0.2), tells "c" },
      },
      tells "d",
      rest,
    })
    assert.equal("b=dog a=wolf c=nil d=wolf", step(bob, 4))
  end)

  it("goes with a branch that fails", function()
    for _, choose in ipairs { tree.selector, tree.priority } do
      local failing = tree.sequence { finds "friend", finds "never" }
      assert.equal("a=nil", step(ticking(choose { failing, tells "a" })))
      local inside = tree.sequence { finds "foe", choose { failing, tells "a" } }
      assert.equal("a=wolf", step(ticking(inside)))
    end
  end)

  it("is not seen by an option that takes over, nor lost to one that fails", function()
    local bob = ticking(tree.utility {
      { score = function(self) return self.urge or 0 end, tree.sequence { tells "a", finds "no" } },
      { score = function() return 2 end, tree.sequence { finds "friend", finds "no" } },
      { score = function() return 1 end, tree.sequence { finds "foe", tree.wait(0.2), tells "b" } },
    })
    assert.equal("b=wolf", step(bob, 4))
    bob.urge = 3
    assert.equal("a=nil", step(bob))
  end)

  it("of an inner condition is not replaced by a during around it", function()
    local inner = tree.sequence { finds "friend", tree.wait(0.1), tells "a" }
    assert.equal("a=dog", step(ticking(tree.during(chart.flag "foe", inner)), 2))
  end)

  it("does not reach the next round of a loop, or of the tree", function()
    local round = tree.sequence { tells "a", finds "friend" }
    assert.equal("a=nil a=nil", step(ticking(round), 2))
    assert.equal("a=wolf a=wolf", step(ticking(tree.sequence { finds "foe", tree.loop(round) }), 2))
  end)

  it("lasts through an interrupt and an edit", function()
    local root = tree.sequence { finds "foe", tree.wait(0.2), tells "a", rest }
    local brain = wits.machine("brain"):state("a", { tree = root, on = { alarm = "hide" } })
    brain:state("hide", { interrupt = true, on = { calm = wits.back } })
    local bob =
      wits.world({ tick = chart.TICK }):spawn { brain = brain, data = { foe = "wolf", notes = {} } }
    step(bob)
    bob.foe = nil
    bob:fire "alarm"
    brain:state "new"
    bob:fire "calm"
    assert.equal("a=wolf", step(bob, 3))
  end)

  it("is let go when its branch is aborted, or its agent despawns", function()
    for _, leave in ipairs { "despawn", "switch" } do
      local bob = ticking(tree.sequence { finds "foe", rest })
      local held = setmetatable({ {} }, { __mode = "v" })
      bob.foe = held[1]
      step(bob)
      bob.foe = nil
      bob[leave](bob, "a")
      collectgarbage()
      assert.is_nil(held[1])
    end
  end)
end)
