local failure = require "spec.support.failure"
local new_folder = require "spec.support.folder"
local refuses = require "spec.support.refuses"
local solo = require "spec.support.solo"
local trials = require "spec.support.trials"
local wits = require "wits"

local tree = wits.tree

local function forever(self) self:wait(math.huge) end

local function claiming(what)
  return function(self) assert(wits.claim(self, what)) end
end

local function is_held(world, what) return world:claimants(what)[1] ~= nil end

describe("wits.claim", function()
  local world, ann, bob, cy

  before_each(function()
    world = wits.world {}
    ann, bob, cy = world:spawn {}, world:spawn {}, world:spawn {}
  end)

  it("reserves an agent, a cell or a name until it is released", function()
    for _, what in ipairs { cy, { 2.5, -3.5 }, "bell" } do
      local claim = wits.claim(ann, what)
      assert.same({ nil, "taken" }, { wits.claim(bob, what) })
      assert.equal(ann, world:claimants(what)[1])
      assert.same({ true, false }, { claim:release(), claim:release() })
      do
        local _ <close> = assert(wits.claim(bob, what))
      end
      assert.is_false(is_held(world, what))
    end
  end)

  it("takes all the points of a cell for one", function()
    wits.claim(ann, { 2.1, 3.9 })
    assert.is_nil(wits.claim(bob, { x = 2.9, y = 3 }))
    assert.truthy(wits.claim(bob, { 3, 3 }))
  end)

  it("admits as many agents as the least capacity allows, and counts each once", function()
    assert(wits.claim(bob, "turn", 2) and wits.claim(bob, "turn", 2))
    assert.is_nil(wits.claim(ann, "turn"))
    assert(wits.claim(ann, "turn", 2))
    assert.is_nil(wits.claim(cy, "turn", math.huge))
    local claimants = world:claimants("turn")
    assert.is_true(#claimants == 2 and claimants[1] == bob and claimants[2] == ann)
  end)

  it("ends when either agent despawns", function()
    local claim = wits.claim(ann, cy)
    wits.claim(bob, "bell")
    cy:despawn()
    bob:despawn()
    assert.is_false(claim:release() or is_held(world, "bell") or is_held(world, cy))
    assert.same({ nil, "despawned" }, { wits.claim(ann, cy) })
  end)

  it("counts in the hash, as does a handle that a field holds", function()
    local before = world:hash()
    local first, second = wits.claim(ann, "bell"), wits.claim(ann, "drum")
    assert.are_not.equal(before, world:hash())
    ann.claim = first
    local with_first = world:hash()
    ann.claim = second
    assert.are_not.equal(with_first, world:hash())
    ann.claim = nil
    assert(first:release() and second:release())
    assert.equal(before, world:hash())
  end)

  it("keeps its name while unused names are freed", function()
    wits.claim(ann, "bell")
    for i = 1, 3000 do
      assert(wits.claim(bob, "made up " .. i)):release()
    end
    assert.equal(ann, world:claimants("bell")[1])
  end)

  it("refuses misuse, and more claims than an agent may hold", function()
    refuses("must be an agent, not nil", function() wits.claim(nil, "bell") end)
    refuses("an agent, a point or a name, not 3", function() wits.claim(ann, 3) end)
    refuses("capacity must be a number", function() wits.claim(ann, "bell", -1) end)
    refuses("another world", function() wits.claim(ann, wits.world {}:spawn {}) end)
    refuses("past the limit of 4096 claims", function()
      for x = 0, 4096 do
        wits.claim(ann, { x, 0 })
      end
    end)
  end)
end)

describe("a claim that a callback took", function()
  it("ends with its state, whichever callback it was", function()
    for _, key in ipairs { "enter", "stay", "act", "run", "exit" } do
      local bob, world = solo { { "a", { [key] = claiming "bell" } }, { "b" } }
      world:run(0.1)
      assert.equal(key ~= "exit", is_held(world, "bell"))
      bob:switch("b")
      assert.is_false(is_held(world, "bell"))
    end
  end)

  it("ends with the state that took it for another agent", function()
    local function appoint(self) wits.claim(self.world:spawn {}, "bell") end
    local bob, world = solo { { "a", { enter = appoint } }, { "b" } }
    assert.is_true(is_held(world, "bell"))
    bob:switch("b")
    assert.is_false(is_held(world, "bell"))
  end)

  it("ends with its tree action", function()
    local ring = tree.action(function(self)
      wits.claim(self, "bell")
      self:wait(1)
    end)
    local _, world = solo { { "a", { tree = tree.sequence { ring, tree.wait(9) } } } }
    world:run(0.5)
    assert.is_true(is_held(world, "bell"))
    world:run(1)
    assert.is_false(is_held(world, "bell"))
  end)

  it("goes from an edge to the state that it leads to, unless the guard says no", function()
    local function guard(self, answer) return wits.claim(self, "bell") and answer end
    local edge = { to = "b", guard = guard, action = claiming "drum" }
    local bob, world = solo { { "a", { on = { go = edge } } }, { "b" } }
    bob:fire("go", false)
    assert.is_false(is_held(world, "bell"))
    bob:fire("go", true)
    assert.is_true(is_held(world, "bell") and is_held(world, "drum"))
    bob:switch("a")
    assert.is_false(is_held(world, "bell") or is_held(world, "drum"))
  end)

  it("lasts while its state is suspended", function()
    local bob, world = solo {
      { "a", { enter = claiming "bell" } },
      { "b", { interrupt = true, enter = claiming "drum", on = { done = wits.back } } },
    }
    bob:switch("b")
    assert.is_true(is_held(world, "bell") and is_held(world, "drum"))
    bob:fire("done")
    assert.is_true(is_held(world, "bell") and not is_held(world, "drum"))
  end)
end)

describe("tree.claim", function()
  it("lets so many run at a time, and the others go on undisturbed", function()
    local starts = 0
    local _, world, machine = solo {
      {
        "a",
        {
          tree = tree.priority {
            tree.claim(
              "turn",
              2,
              tree.action(function(self, what)
                self.has = what
                forever(self)
              end)
            ),
            tree.action(function(self)
              starts = starts + 1
              forever(self)
            end),
          },
        },
      },
    }
    local second, third = world:spawn { brain = machine }, world:spawn { brain = machine }
    world:run(1)
    assert.same({ "turn", nil, 1 }, { second.has, third.has, starts })
    second:despawn()
    world:run(0.1)
    assert.equal("turn", third.has)
  end)

  it("asks its function, and fails when that gives nothing or what it gave despawns", function()
    local node = tree.claim(function(self) return self.bed end, tree.action(forever))
    local bob, world = solo { { "a", { tree = node, on = { failure = "b" } } }, { "b" } }
    world:step()
    assert.equal("b", bob:state())
    bob.bed = world:spawn {}
    bob:switch("a")
    world:run(1)
    assert.equal(bob, world:claimants(bob.bed)[1])
    bob.bed:despawn()
    world:step()
    assert.equal("b", bob:state())
  end)

  it("refuses what cannot be claimed", function()
    refuses("claim: what must be an agent", function() tree.claim(3, tree.wait(1)) end)
    refuses("claim: child must be a tree node", function() tree.claim("turn", 2) end)
    local _, world = solo { { "a", { tree = tree.claim(function() return 3 end, tree.wait(1)) } } }
    assert.matches("claims_spec.lua:%d+: what is claimed must", failure(world.step, world))
  end)
end)

-- Every way of holding a claim also counts itself in `self.owes`, and a fault clears that.
local CROWD = [[
local wits = require "wits"
local tree = wits.tree

local function owe(self, what, change) self.owes[what] = (self.owes[what] or 0) + change end
local function choose(self)
  local beds = self.world:agents("bed")
  return math.random(2) == 1 and beds[math.random(#beds)] or "turn " .. math.random(3)
end
local function hold(self, what)
  local owes = self.owes
  owe(self, what, 1)
  local _ <close> = setmetatable({}, { __close = function() owes[what] = owes[what] - 1 end })
  self:wait(math.random() * 0.3) -- VERSION
  if math.random(25) == 1 then error("a slip") end
  return math.random(3) > 1
end
local function take(self)
  local what = choose(self)
  return wits.claim(self, what, 2) ~= nil and hold(self, what)
end
local function run(self)
  local what = choose(self)
  if not wits.claim(self, what, 2) then return end
  local owes = self.owes
  owe(self, what, 1)
  local _ <close> = setmetatable({}, { __close = function() owes[what] = owes[what] - 1 end })
  self:wait(math.huge)
end

local worker = wits.machine("worker", { on = { stun = "stunned", rest = "rest", work = "work" } })
-- EXTRA
worker:state("work", {
  tree = tree.priority {
    tree.during(function() return math.random(9) == 1 end, tree.action(take)),
    tree.claim(choose, 2, tree.action(hold)),
    tree.timeout(0.1, tree.action(take)),
  },
})
worker:state("rest", { run = run })
worker:state("stunned", { interrupt = true, run = run, on = { wake = wits.back } })
return { setup = function(world) world.data.worker = worker end }
]]

describe("claims in a crowd", function()
  local folder

  before_each(function() folder = new_folder {} end)
  after_each(function() folder:remove() end)

  local function check(world, things)
    for _, what in ipairs(things) do
      local holds = {}
      for _, holder in ipairs(world:claimants(what)) do
        holds[holder] = true
        assert(holder:exists() and holder.owes[what] > 0, "a claim has outlived its holder")
      end
      for _, worker in ipairs(world:agents("worker")) do
        assert(holds[worker] or (worker.owes[what] or 0) == 0, "a claim has ended too soon")
      end
      assert(#world:claimants(what) <= 2)
    end
  end

  it("last as long as their holders, through aborts, faults, reloads and despawns", function()
    folder:write("main.lua", CROWD)
    local faults, edits = 0, 0
    local world = wits.load(folder.path, {
      seed = 7,
      on_fault = function(fault)
        assert.matches("a slip", fault.message)
        fault.agent.owes, faults = {}, faults + 1
      end,
    })
    local function any(tag) return world:agents(tag)[world:random(#world:agents(tag))] end
    local function add(tag)
      local brain = tag == "worker" and world.data.worker or nil
      world:spawn { brain = brain, tags = { tag }, data = { owes = {} } }
    end
    for i = 1, 12 do
      add(i <= 4 and "bed" or "worker")
    end
    for tick = 1, trials(600) do
      local worker, roll = any("worker"), world:random(20)
      if tick % 60 == 0 then
        edits = edits + 1
        local extra = edits % 2 == 1 and 'worker:state("idle", { interrupt = true })' or ""
        local text = CROWD:gsub("%-%- EXTRA", extra)
          :gsub("%-%- VERSION", ";local _ = " .. edits // 3)
        folder:write("main.lua", (text:gsub("{ on = { stun", '{ initial = "work", on = { stun')))
        assert(world:reload())
      elseif roll <= 2 then
        local tag = roll == 1 and "bed" or "worker"
        any(tag):despawn()
        add(tag)
      elseif roll <= 8 then
        worker:fire(({ "stun", "rest", "work", "work", "wake", "wake" })[roll - 2])
      end
      world:step()
      check(world, { "turn 1", "turn 2", "turn 3", table.unpack(world:agents("bed")) })
    end
    assert.is_true(faults > 0)
  end)

  it("are taken again when a reload resumes a faulted agent", function()
    folder:write(
      "main.lua",
      [[
      local wits = require "wits"
      local ringer = wits.machine("ringer")
      ringer:state("ring", {
        enter = function(self) wits.claim(self, "bell") end,
        stay = function() error("a slip") end,
      })
      return { setup = function(world) world:spawn { brain = ringer } end }
    ]]
    )
    local world = wits.load(folder.path, { on_fault = function() end })
    world:step()
    assert.is_false(is_held(world, "bell"))
    folder:edit("main.lua", 'error("a slip")', "")
    assert(world:reload())
    assert.is_true(is_held(world, "bell"))
  end)
end)
