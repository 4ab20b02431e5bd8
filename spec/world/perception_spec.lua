-- spec/c/api/perception_spec.c compares seeing, fading and sleeping with a model.
local Server = require "wits.debug.server"
local folder = require "spec.support.folder"
local levels = require "spec.support.levels"
local process = require "spec.support.process"
local refuses = require "spec.support.refuses"
local wits = require "wits"
local sense, tree = wits.sense, wits.tree

local world
before_each(function() world = wits.world { tick = 0.1 } end)

local function perceiver(perception, options, state)
  options = options or {}
  options.brain = wits.machine("m", { perception = perception }):state("idle", state)
  return world:spawn(options)
end

local function thief(x, y) return world:spawn { tags = { "thief" }, x = x, y = y } end

local function strongest(agent) return wits.memories(agent)[1] end

describe("a perception", function()
  it("notices evenly, remembers the place, and forgets evenly", function()
    local guard, other = perceiver { tag = "thief", range = 5, notice = 1, forget = 2 }, thief(3, 1)
    world:run(0.5)
    assert.near(0.5, strongest(guard).awareness, 1e-9)
    world:run(0.5)
    local seen = { x = 3, y = 1, awareness = 1, visible = true, by = "sight", time = 1 }
    seen.agent = other
    assert.same({ seen }, wits.memories(guard))
    other:despawn()
    thief(50, 0)
    world:run(1)
    local memory = strongest(guard)
    assert.same({ 3, false, 1 }, { memory.x, memory.visible, memory.time })
    assert.near(0.5, memory.awareness, 1e-9)
    assert.equal(other, memory.agent)
    assert.truthy(guard:go_to(memory))
    world:run(1)
    assert.same({}, wits.memories(guard))
  end)

  it("asks its filter and its notice, and takes the quicker of two", function()
    local guard = perceiver {
      {
        filter = function(other) return not other.hidden end,
        notice = function(_, other, distance) return other.dark and math.huge or distance end,
      },
      { range = 1, notice = 0 },
    }
    thief(2, 0).hidden, thief(3, 0).dark = true, true
    local far, near = thief(4, 0), thief(1, 0)
    world:run(1)
    local first, second, third = table.unpack(wits.memories(guard))
    assert.is_true(first.agent == near and second.agent == far and third == nil)
    assert.near(0.25, second.awareness, 1e-9)
  end)

  it("goes on under an interrupt, and fades after a fault", function()
    local faults = {}
    world = wits.world { tick = 0.1, on_fault = function(fault) faults[#faults + 1] = fault end }
    local function notice(self) return self.seconds end
    local machine = wits.machine("m", { perception = { notice = notice, forget = 1 } })
    machine:state("idle"):state("stunned", { interrupt = true })
    local guard = world:spawn { brain = machine, data = { seconds = 1 } }
    thief(1, 0)
    world:run(0.5)
    guard:switch("stunned")
    world:run(0.5)
    assert.equal(1, strongest(guard).awareness)
    guard.seconds = nil
    world:run(1)
    assert.matches("notice must return a number, not nil", faults[1].message)
    assert.same({}, wits.memories(guard))
  end)

  it("survives scripts that despawn and forget while it looks", function()
    local function meddle(other, self)
      wits.forget(self)
      world:noise(0, 0, 1)
      if other:position() == 2 then other:despawn() end
      if other:position() == 9 then self:despawn() end
      return true
    end
    local guard = perceiver { filter = meddle }
    thief(1, 0)
    thief(2, 0)
    world:step()
    assert.equal(3, #wits.memories(guard))
    thief(9, 0)
    world:step()
    assert.is_false(guard:exists())
  end)

  it("keeps 32 memories for each perception, and drops the weakest", function()
    local guard = perceiver { { tag = "crowd", range = 50 }, { tag = "thief", range = 50 } }
    local crowd = {}
    for i = 1, 40 do
      crowd[i] = world:spawn { tags = { "crowd" }, x = 100 + i }
      world:noise(0, 0, 1, { source = crowd[i], awareness = (i * 7 % 41) / 41 })
    end
    local memories = wits.memories(guard)
    assert.same({ 32, 9 / 41 }, { #memories, memories[32].awareness })
    for i, each in ipairs(crowd) do
      each:set { x = i }
    end
    thief(45, 0)
    world:run(1)
    memories = wits.memories(guard)
    assert.same({ 33, 1, 32, 45 }, { #memories, memories[1].x, memories[32].x, memories[33].x })
  end)

  it("keeps its tag while unused ones are freed", function()
    local guard, other = perceiver { tag = "rare" }, thief(1, 0)
    for i = 1, 3000 do
      world:agents("tag " .. i)
    end
    other:add_tag("rare")
    world:step()
    assert.equal(other, strongest(guard).agent)
  end)

  it("takes an edit, keeps memories, and is in the hash", function()
    local scene = folder {
      ["main.lua"] = [[
        local m = require("wits").machine("m", { perception = { range = 2, forget = 10 } })
        m:state("idle")
        return { setup = function(world) world:spawn { name = "guard", brain = m } end }]],
    }
    world = wits.load(scene.path, { tick = 0.1 })
    local guard, other, before = world:find "guard", thief(5, 0), world:hash()
    world:noise(0, 0, 1, { awareness = 1 })
    assert.not_equal(before, world:hash())
    world:run(5.1)
    before = world:hash()
    scene:edit("main.lua", "range = 2, forget = 10", "range = 6, forget = 10")
    assert(world:reload())
    assert.equal(before, world:hash())
    scene:edit("main.lua", "forget = 10", "forget = 2")
    assert(world:reload())
    world:run(0.5)
    assert.equal(other, strongest(guard).agent)
    assert.near(0.25, wits.memories(guard)[2].awareness, 1e-9)
  end)

  it("is explained", function()
    local rules = { { sense.aware(0.9), to = "idle" } }
    local guard = perceiver({ tag = "thief", range = 5 }, {}, { when = rules })
    thief(1, 0)
    local rows = Server.new(world):explain(guard.id)
    assert.equal('perceives "thief" within 5 m: 1 in view', rows[1].text)
    assert.equal("aware 0.9: the strongest is agent #2 at 0.20, by sight", rows[3].text)
  end)

  it("is in the graph, and its rules are checked for their order", function()
    local scene = folder {
      ["main.lua"] = [[
        local wits = require "wits"
        local aware = wits.sense.aware
        local m = wits.machine("m", { perception = { tag = "thief", range = 9 } })
        m:state("a", { when = { { aware(0.4), to = "b" }, { aware(1), to = "b" } } }):state("b")
        return {}]],
    }
    local function output(command) return process.wits({ command, scene.path }).out end
    assert.matches("perceives(thief, 9)", output "graph", 1, true)
    assert.matches("(when aware(1)) of machine 'm' is shadowed", output "check", 1, true)
  end)

  it("refuses mistakes", function()
    local function machine(perception) wits.machine("m", { perception = perception }) end
    assert.error_matches(function() machine { rnage = 1 } end, "did you mean 'range'")
    assert.error_matches(function() machine { forget = -1 } end, "forget must be a number that")
    assert.error_matches(function() machine { {}, tag = "a" } end, "must be a list")
    assert.error_matches(function() machine { {}, {}, {}, {}, {}, {}, {}, {}, {} } end, "of 8 perc")
    refuses("a number from 0 to 1", function() sense.aware(2) end)
    refuses("source must be an agent", function() world:noise(0, 0, 1, { source = "x" }) end)
    refuses("must be a memory", function() world:tell(thief(0, 0), "guard") end)
    refuses("must be an agent", function() wits.memories(nil) end)
  end)
end)

describe("sense.aware", function()
  it("finds the strongest that its filter accepts", function()
    local function note(self, memory) self.found = memory.x end
    local aware = sense.aware(0.3, function(memory) return memory.x ~= 1 end)
    local guard = perceiver({ range = 0 }, {}, { when = { { aware, action = note } } })
    for x, awareness in ipairs { 0.9, 0.4, 0.6 } do
      world:tell({ x = x, y = 0, agent = thief(9, 0), awareness = awareness }, { guard })
    end
    world:step()
    assert.equal(3, guard.found)
  end)

  it("wakes a slow tree and a coroutine for a noise of just its level", function()
    local function note(self) self.thought = true end
    local machine = wits.machine("m", { think = 1, perception = { range = 0 } })
    machine:state("idle", {
      tree = tree.loop(tree.selector {
        tree.sequence { tree.condition(sense.aware(0.5)), tree.action(note) },
        tree.action(function() end),
      }),
      run = function(self)
        self.heard = self:await(sense.aware(0.5)).by
        self:await(sense.no(sense.aware(0)))
        self.forgot = world:time()
      end,
    })
    local guard = world:spawn { brain = machine }
    world:run(2.3)
    world:noise(1, 0, 2)
    world:run(10)
    assert.same({ true, "sound" }, { guard.thought, guard.heard })
    assert.near(8.3, guard.forgot, 1e-9)
  end)
end)

describe("a noise", function()
  local function hears(guard, ...)
    wits.forget(guard)
    world:noise(...)
    return strongest(guard) ~= nil
  end

  it("goes round walls and shut doors, and over all other terrain", function()
    local terrain = {
      mud = { cost = 9 },
      water = { cost = false },
      smoke = { opaque = true },
      door = { cost = false, opaque = true },
    }
    world = levels.world({ ".#.", ".#.", "..." }, { terrain = terrain })
    world:link({ 0.5, 0.5 }, { 2.5, 0.5 }, { length = 0 })
    local guard = perceiver({}, { x = 2.5, y = 0.5 })
    assert.is_false(hears(guard, 0.5, 0.5, 5.9))
    for name in pairs(terrain) do
      world:set_terrain(1, 2, name)
      assert.equal(name ~= "door", hears(guard, 0.5, 0.5, 6))
    end
    world:set_terrain(1, 2, nil)
    assert.is_true(hears(guard, 1.9, 0.5, 2))
  end)

  it("reaches those whom a path reaches, in random mazes", function()
    for seed = 1, 4 do
      local dice = wits.world { seed = seed }
      world = levels.world(levels.rows(16, 16, function() return dice:random() < 0.25 end))
      local guards = {}
      for i = 1, 20 do
        local x, y = levels.free_spot(world)
        guards[i] = perceiver({ hearing = i % 3 }, { x = x, y = y })
      end
      for _ = 1, 5 do
        local x, y = levels.free_spot(world)
        world:noise(x, y, 5.05)
        for i, guard in ipairs(guards) do
          local way, length = world:path(x, y, guard:position())
          if guard:can_see(x, y) then length = guard:distance(x, y) end
          local expected = (way or guard:can_see(x, y)) and i % 3 > 0 and length <= 5.05 * (i % 3)
          assert.equal(expected, strongest(guard) ~= nil)
          wits.forget(guard)
        end
      end
    end
  end)

  it("with a source is heard only by others who perceive its tag", function()
    local guard, cat = perceiver { tag = "thief" }, perceiver { tag = "mouse" }
    local source = perceiver({}, { tags = { "thief" } })
    world:noise(1, 0, 5, { source = source })
    assert.equal(source, strongest(guard).agent)
    assert.same({ {}, {} }, { wits.memories(cat), wits.memories(source) })
  end)
end)

describe("telling", function()
  it("never replaces newer news with older", function()
    local guard, other = perceiver({ range = 0 }, { tags = { "guard" } }), thief(9, 0)
    world:run(5)
    world:tell({ agent = other, x = 1, y = 0, time = 3, awareness = 0.4 }, "guard")
    world:tell({ agent = other, x = 2, y = 0, time = 2, awareness = 0.8 }, "guard")
    local memory = strongest(guard)
    assert.same({ 1, 0.8, "word" }, { memory.x, memory.awareness, memory.by })
    other:despawn()
    world:tell({ agent = other, x = 3, y = 0, time = 4 }, { guard })
    assert.same({ 3, 1 }, { strongest(guard).x, #wits.memories(guard) })
    wits.forget(guard, other)
    assert.same({}, wits.memories(guard))
  end)

  it("does not keep a rumour alive", function()
    local gossip = { { sense.aware(0), action = function(_, memory) world:tell(memory) end } }
    local guards = {}
    for i = 1, 3 do
      guards[i] = perceiver({ tag = "thief", forget = 2 }, { x = 10 * i }, { when = gossip })
    end
    world:noise(20, 0, 1, { awareness = 1 })
    world:run(1)
    assert.equal("word", strongest(guards[1]).by)
    world:run(2)
    assert.same({}, wits.memories(guards[1]))
  end)
end)
