-- What a save does with each kind of value.
local folder = require "spec.support.folder"
local wits = require "wits"

local function scene_with(top, setup, rest)
  local format = 'local wits = require "wits"\n%s\nreturn { setup = function(world)\n%s\nend, %s }'
  return folder { ["main.lua"] = format:format(top, setup, rest or "") }
end

local function round_trip(scene, options)
  local original = wits.load(scene.path, options)
  local globals = options and options.globals
  local loaded = wits.load(scene.path, { saved = assert(original:save()), globals = globals })
  assert.equal(original:hash(), loaded:hash())
  return loaded, original
end

local function refusal(top, setup)
  local save, reason = wits.load(scene_with(top, setup).path):save()
  assert.is_nil(save)
  return reason
end

describe("a save", function()
  it("keeps the functions and classes inside the host's globals", function()
    local Vector = { length = function() end }
    Vector.__index = Vector
    local engine = { audio = { music = { play = function() end } }, math = { Vector = Vector } }
    local setup = [[world.data.play = engine.audio.music.play
      world.data.at = setmetatable({}, engine.math.Vector)]]
    local data = round_trip(scene_with("", setup), { globals = { engine = engine } }).data
    assert.equal(engine.audio.music.play, data.play)
    assert.equal(Vector, getmetatable(data.at))
  end)

  it("keeps the library's own functions", function()
    local loaded = round_trip(
      scene_with(
        "",
        [[local agent = world:spawn()
      world.data.used = { agent.flee, world.random, wits.pick, wits.sense.near, wits.tree.wait }]]
      )
    )
    local flee = loaded:agents()[1].flee
    assert.same(
      { flee, loaded.random, wits.pick, wits.sense.near, wits.tree.wait },
      loaded.data.used
    )
  end)

  it("keeps every bit of numbers and strings, and the length of a list with holes", function()
    local data = round_trip(scene_with(
      "",
      [[
      world.data.numbers = { 3, 3.0, -0.0, math.maxinteger, 2^53, 1e-320, 0/0, -math.huge }
      world.data.text, world.data.holes = "a\0\255" .. ("z"):rep(99), { 1, nil, nil, 4, nil, 6 }
    ]]
    )).data
    local expected = { 3, 3.0, -0.0, math.maxinteger, 2 ^ 53, 1e-320, 0 / 0, -math.huge }
    for position, number in ipairs(expected) do
      local format = math.type(number) == "float" and "d" or "j"
      assert.equal(math.type(number), math.type(data.numbers[position]))
      assert.equal(format:pack(number), format:pack(data.numbers[position]))
    end
    assert.equal("a\0\255" .. ("z"):rep(99), data.text)
    assert.equal(6, #data.holes)
  end)

  it("keeps who shares what, at any depth", function()
    local world = round_trip(scene_with(
      "",
      [[
      local ann, bob = world:spawn { name = "ann" }, world:spawn { name = "bob" }
      ann.bag = { owner = ann, world = world }
      bob.bag, bob.ranks = ann.bag, { [ann] = 1, [ann.bag] = 2 }
      for _ = 1, 20000 do world.data.chain = { world.data.chain } end
    ]]
    ))
    local ann, bob = world:find "ann", world:find "bob"
    assert.is_true(ann.bag == bob.bag and ann.bag.owner == ann and ann.bag.world == world)
    assert.same({ 1, 2 }, { bob.ranks[ann], bob.ranks[ann.bag] })
  end)

  it("keeps a despawned agent's id, name and fields", function()
    local world = round_trip(scene_with(
      "",
      [[
      world.data.victim = world:spawn { name = "cid", data = { gold = 5 } }
      world.data.victim:despawn()
    ]]
    ))
    local victim = world.data.victim
    assert.same({ "agent 1 'cid'", 5, false }, { tostring(victim), victim.gold, victim:exists() })
    assert.equal(2, world:spawn().id)
  end)

  it("keeps metatables that play made, and what weak tables still have", function()
    local data = round_trip(scene_with(
      "",
      [[
      local data = world.data
      data.kept, data.child = {}, setmetatable({}, { __index = { size = 3 } })
      data.weak = setmetatable({ [data.kept] = 1, [function() end] = 2 }, { __mode = "k" })
    ]]
    )).data
    assert.same({ 3, 1 }, { data.child.size, data.weak[data.kept] })
  end)

  it("keeps the host's functions and tables by name", function()
    local globals = { ring = function() end, audio = { play = function() end } }
    local scene = scene_with("", "world.data.all = { ring, audio, audio.play, print }")
    local all = round_trip(scene, { globals = globals }).data.all
    assert.is_true(all[1] == globals.ring and all[2] == globals.audio)
    assert.equal(globals.audio.play, all[3])
  end)

  it("tells apart variables of the same name", function()
    local world = round_trip(
      scene_with(
        [[local function counter(n) return function() n = n + 1 return n end end
        local first, second = counter(0), counter(10)]],
        "world.data.first, world.data.second = first, second first() second() second()"
      )
    )
    assert.same({ 2, 13 }, { world.data.first(), world.data.second() })
  end)

  it("keeps the options of the load, and overrides of params", function()
    local scene = scene_with("", "", "params = { size = 1, mood = 'calm' }")
    local world = round_trip(scene, { tick = 0.25, bounds = { 0, 0, 4, 4 }, params = { size = 7 } })
    world:step()
    assert.same({ 0.25, 7 }, { world:time(), world.params.size })
    assert.equal(4, (world:spawn({ x = 9 }):position()))
    local changed = wits.load(scene.path, { saved = world:save(), params = { mood = "wild" } })
    assert.same({ size = 7, mood = "wild" }, changed.params)
  end)

  it("runs no setup and no enter, starts a waiting run again, and then calls loaded", function()
    local scene = scene_with(
      [[local function say(self, word) table.insert(self.world.data, word) end
        wits.machine("m"):state("idle"):state("busy", {
          enter = function(self) say(self, "enter") end,
          run = function(self, job) say(self, job.name) self:wait(9) end,
        })]],
      [[table.insert(world.data, "setup")
        world:spawn { brain = "m" }:switch("busy", { name = "dig" })]],
      "loaded = function(world) table.insert(world.data, 'loaded') end"
    )
    local original = wits.load(scene.path)
    original:step(2)
    local world = wits.load(scene.path, { saved = original:save() })
    world:step(2)
    table.sort(world.data)
    assert.same({ "dig", "dig", "enter", "loaded", "setup" }, world.data)
  end)

  it("keeps tags and events that the scripts have not yet named again", function()
    local world = round_trip(
      scene_with(
        "wits.machine('m'):state('a', { run = function(self) self.got = self:await(self.on) end })",
        "world:spawn { name = 'ann', brain = 'm', data = { on = 'ping' } }:flock('geese', 3)"
      )
    )
    local ann = world:find "ann"
    world:step()
    ann:fire("ping", 7)
    world:step()
    assert.same({ "flock", "geese" }, { ann:order() })
    assert.equal(7, ann.got)
  end)

  it("keeps faults until the scripts are edited", function()
    local scene = scene_with(
      "wits.machine('m'):state('a', { stay = function(self) self.n = self.n + 1 end })",
      "world:spawn { brain = 'm', name = 'ann' }",
      [[update = function(world) world.data.n = world.data.n + 1 end,
        world = { on_fault = function() end }]]
    )
    local original = wits.load(scene.path)
    original:step(2)
    original.data.n, original:find("ann").n = 0, 0
    local function counts()
      local world = wits.load(scene.path, { saved = original:save() })
      world:step(3)
      return { world.data.n, world:find("ann").n }
    end
    assert.same({ 0, 0 }, counts())
    scene:edit("main.lua", "return", "-- mended\nreturn")
    assert.same({ 3, 3 }, counts())
  end)
end)

describe("a world that cannot be saved", function()
  local CLOSURE = ": it is a function that was made during play, at main.lua:4"
  for place, setup in pairs {
    ["agent 2 (ann)'s field plan.to[2]"] = "world:spawn { name = 'ann' }.plan = { to = { 1, F } }",
    ['world.data["on hit"]'] = "world.data['on hit'] = function() end",
    ["world.data.set<key>"] = "world.data.set = { [function() end] = true }",
    ["world.data.thing<metatable>.__call"] = "world.data.thing = setmetatable({}, { __call = F })",
    ["agent 1's payload of 'a'"] = "bob:switch('a', F)",
    ["agent 1's payload of timer 'go'.done"] = "bob:fire_after(1, 'go', { done = F })",
    ["local main.lua:hooks.hit"] = "hooks.hit = function() end",
    ["local main.lua:hooks"] = "hooks = function() end",
    ["machine 'm'.states.b.enter"] = "m:state('b', { enter = function() end })",
    ["agent 1's field m.states.b.act"] = "bob.m = wits.machine('new'):state('b', { act = F })",
  } do
    it("names " .. place, function()
      local start = "local bob, F = world:spawn { brain = m }, function() end "
      local top = "local hooks, m = {}, wits.machine('m'):state('a', { on = { go = 'a' } })"
      assert.equal("cannot save " .. place .. CLOSURE, refusal(top, start .. setup))
    end)
  end

  it("names a coroutine, and what belongs to another world", function()
    assert.equal(
      "cannot save world.data.job: it is a coroutine",
      refusal("", "world.data.job = coroutine.create(print)")
    )
    assert.equal(
      "cannot save local main.lua:ids: it is a coroutine",
      refusal("local ids = coroutine.wrap(function() coroutine.yield() end)", "ids()")
    )
    assert.equal(
      "cannot save world.data.guest: it belongs to another world",
      refusal("", "world.data.guest = wits.world():spawn()")
    )
  end)

  it("says so in a callback", function()
    local world = wits.load(scene_with("", "world.data = { world:save() }").path)
    assert.same({ nil, "a world can be saved only between ticks" }, world.data)
  end)
end)
