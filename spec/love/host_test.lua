-- `require "wits"` under LuaJIT.
-- luacheck: std +luajit
local file = require "pl.file"
local support = require "spec.love.support"
local wits = require "wits"

local SCENE = [[
local wits = require "wits"
local guard = wits.machine("guard")
guard:state("idle", { on = { poke = "asking", loop = "looping", fail = "failing" } })
guard:state("asking", {
  on = { poke = "asking" },
  enter = function(self, payload) self.payload, self.answer = payload, ask(self, payload) end,
})
guard:state("looping", { enter = function() while true do end end })
guard:state("failing", { enter = function() error("oops") end })
return {
  params = { speed = 1.5 },
  setup = function(world)
    world.data.bag = { gold = 3, items = { "rope", "key" } }
    world.data.kind = math.type
    world:spawn { name = "guard", brain = guard, speed = world.params.speed }
  end,
  report = function(world) return { agents = #world:agents(), moved = try_to_move() } end,
}]]

local scene = support.folder { ["main.lua"] = SCENE }

local function load(ask, options)
  options = options or {}
  options.globals = { ask = ask or function() end, try_to_move = options.globals or function() end }
  local world = wits.load(scene, options)
  return world, world:find "guard"
end

local function script(text, globals)
  local main = ("return { setup = function(world) %s end }"):format(text)
  return wits.load(support.folder { ["main.lua"] = main }, { globals = globals })
end

local function fails(pattern, fn) assert.matches(pattern, tostring(select(2, pcall(fn)))) end

local function collect()
  for _ = 1, 3 do
    collectgarbage()
  end
end

describe("a scene", function()
  for _, name in ipairs { "patrol", "crowd", "stealth", "village" } do
    it("gives the hash of `wits run`: " .. name, function()
      local path = "scripts/" .. name
      local world = wits.load(path, { seed = 7 })
      world:step(200)
      local run = support.wits("run", path, "--headless", "--ticks=200", "--seed=7", "--json")
      assert.matches(world:hash(), run)
    end)
  end

  it("has its JSON map", function()
    local world = wits.load "docs/examples/love/ai"
    assert.is_true(world:is_wall(4.5, 3.5))
    assert.equal(1, world.map.layers[1]:tile(0, 0))
  end)

  it("takes params, and files from `read`", function()
    assert.equal(3, select(2, load(nil, { params = { speed = 3 } })):get "speed")
    local world = wits.load("packed", { read = function() return SCENE end })
    assert.equal("idle", world:find("guard"):state())
  end)

  it("goes on from a save", function()
    local world, guard = load()
    guard.hp = 3
    guard:wander()
    world:step(10)
    local loaded, twin = load(nil, { saved = assert(world:save()) })
    world:step(10)
    loaded:step(10)
    assert.same({ 3, world:hash() }, { twin.hp, loaded:hash() })
  end)

  it("reloads once it has been edited", function()
    local folder = support.folder { ["main.lua"] = SCENE }
    local world = wits.load(folder)
    local guard = world:find "guard"
    assert.is_false(world:needs_reload())
    file.write(folder .. "/main.lua", SCENE .. " )")
    assert.is_true(world:needs_reload())
    assert.matches("^main.lua:18:", select(2, world:reload()))
    file.write(folder .. "/main.lua", (SCENE:gsub("oops", "new")))
    assert.is_true((world:reload()))
    fails("main.lua:9: new", function() guard:fire "fail" end)
  end)
end)

describe("values", function()
  it("keep an agent the same value, even as a weak key", function()
    local world = load()
    local sprites = setmetatable({ [world:find "guard"] = "sprite" }, { __mode = "k" })
    for _ = 1, 2000 do
      world:spawn():despawn()
    end
    collect()
    assert.equal("sprite", sprites[world:agents()[1]])
    assert.equal(world, world:find("guard").world)
  end)

  it("are read and written in place, however deep", function()
    local world = load()
    local bag = world.data.bag
    bag.gold, bag.items[#bag.items + 1] = bag.gold + 1, "map"
    assert.same({ gold = 4, items = { "rope", "key", "map" } }, wits.copy(world.data.bag))
    local seen = {}
    for i, item in ipairs(bag.items) do
      seen[i] = item
    end
    for key in pairs(bag) do
      seen[key] = true
    end
    assert.same({ "rope", "key", "map", gold = true, items = true }, seen)
  end)

  it("do not confuse agents when the game assigns to `id`", function()
    local world, guard = load()
    local other = world:spawn { x = 5 }
    guard.id = other.id
    guard:set { x = 1, y = 2 }
    assert.same({ 1, 2, 5, 0 }, world:positions { guard, other })
    assert.same({ 1, 2 }, { guard:position() })
  end)

  it("come back from methods as plain tables", function()
    local world, guard = load()
    guard:fire "poke"
    assert.same({ { tick = 0, from = "idle", to = "asking", event = "poke" } }, guard:history())
    assert.same({ agents = 1 }, world:report())
    assert.same({}, wits.memories(guard))
    local claim = wits.claim(guard, "bed")
    assert.equal(guard, world:claimants("bed")[1])
    assert.is_true(claim:release())
    assert.is_true(guard:fire_after(1, "poke"):cancel())
  end)

  it("are integers when they are whole, and lose no digit", function()
    local world = load()
    local data, large = world.data, require("ffi").new("int64_t", 2 ^ 62) + 1
    assert.same({ "integer", "float" }, { data.kind(3), data.kind(3.5) })
    assert.same({ "float", "float" }, { data.kind(1e300), data.kind(-1 / math.huge) })
    world.large, world.text = large, "a\0b"
    assert.is_true(world.large == large and world.text == "a\0b")
  end)

  it("keep their cycles in a payload, and are refused when too deep", function()
    local _, guard = load()
    local payload, deep = { by = guard }, {}
    payload.self = payload
    guard:fire("poke", payload)
    assert.is_true(guard.payload.self == guard.payload and guard.payload.by == guard)
    for _ = 1, 1000 do
      deep = { deep }
    end
    fails("host_test.lua:%d+: cannot copy", function() guard:fire("poke", deep) end)
  end)

  it("stay the game's own if they have a metatable", function()
    local entity = setmetatable({ hits = 0 }, { __index = { hit = function(e) e.hits = 1 end } })
    local world = script("world.data.entity = entity; entity:hit()", { entity = entity })
    assert.is_true(world.data.entity == entity and entity.hits == 1)
  end)

  it("are shared if they are among the globals, and serve as options and lists", function()
    local game = { log = {}, route = { { 1, 2 }, { 3, 4 } } }
    game.guard = { tags = { "guard" }, data = { hp = 5 } }
    local setup = "world:spawn(game.guard):follow(game.route); table.insert(game.log, 'ready')"
    local guard = script(setup, { game = game }):agents("guard")[1]
    assert.same({ "ready" }, game.log)
    assert.same({ 5, "follow", { x = 1, y = 2 } }, { guard.hp, guard:order() })
    fails(
      "table of the game's",
      function() script("require('wits').machine('m', game.log)", { game = game }) end
    )
  end)

  it("are let go on both sides once neither has them", function()
    local world = load()
    local alive = setmetatable({}, { __mode = "k" })
    local function churn()
      for i = 1, 5000 do
        local entity = setmetatable({}, {})
        alive[entity] = true
        world:spawn({ data = { entity = entity, text = ("x"):rep(1000) .. i } }):despawn()
        if i % 500 == 0 then collect() end
      end
    end
    churn()
    collect()
    assert.is_true(require("pl.tablex").size(alive) < 4000)
  end)
end)

describe("a function of the game's", function()
  it("may call back into the world, and change its arguments", function()
    local _, guard = load(function(agent, payload)
      payload.seen, payload.list[2], payload.gone = agent:state(), "b", nil
      agent.world:spawn { name = "friend" }
      return payload
    end)
    guard:fire("poke", { list = { "a" }, gone = 1 })
    assert.same({ seen = "asking", list = { "a", "b" } }, wits.copy(guard.payload))
    assert.is_true(guard.answer == guard.payload and guard.world:find("friend"):exists())
  end)

  it("may be called from a loop that the JIT compiles", function()
    local calls, transitions = 0, 0
    local function ask(agent) calls = calls + 1 + agent:position() end
    local _, guard = load(ask, { on_transition = function() transitions = transitions + 1 end })
    for _ = 1, 3000 do
      guard:set { x = 0, y = 1 }
      guard:fire "poke"
    end
    assert.same({ 3000, 3000 }, { calls, transitions })
  end)

  it("may raise, and the script may catch that", function()
    local _, guard = load(function() error "no" end)
    fails("host_test.lua:%d+: no .agent 1 'guard'", function() guard:fire "poke" end)
    local problem = {}
    local world =
      script("world.caught = select(2, pcall(f))", { f = function() error(problem) end })
    assert.equal(problem, world.caught)
  end)

  it("cannot yield, though a coroutine may use the world", function()
    local world, guard = load(coroutine.yield)
    local resume = coroutine.wrap(function()
      coroutine.yield(select(2, pcall(guard.fire, guard, "poke")))
      world:step()
    end)
    assert.matches("yield", resume())
    resume()
    assert.equal(1, world:ticks())
  end)

  it("cannot destroy the world, or recurse for ever", function()
    local _, guard = load(function(agent) agent.world:destroy() end)
    fails("cannot be destroyed", function() guard:fire "poke" end)
    local world = script "world.call = function(f) f() end"
    local function again() world.call(again) end
    fails("nested too deep", again)
  end)

  it("takes no callback slot", function()
    local world = load()
    for i = 1, 5000 do
      world.f = function() return i end
    end
    assert.equal(5000, world.f())
  end)

  it("survives a game whose own stack is nearly full", function()
    local world = script "world.data.call = function(f) return f() end"
    local function ask() return 1 end
    local function recurse() return world.data.call(ask) + recurse() end
    assert.has_error(recurse)
    assert.equal(1, world.data.call(ask))
  end)
end)

describe("an error", function()
  it("of the game's has the game's line", function()
    local world, guard = load()
    local function blames_us(text, fn) fails("^spec/love/host_test.lua:%d+: " .. text, fn) end
    blames_us("unknown event", function() guard:fire "typo" end)
    blames_us("'x' is a body setting", function() guard.x = 1 end)
    blames_us("x must be a number", function() guard:set { x = 1e9, y = 0 } end)
    blames_us("unknown setting", function() guard:set { x = 1, y = 0, sped = 1 } end)
    blames_us("call an agent's methods with a colon", function() guard.position() end)
    blames_us("cannot read the scene", function() wits.load "nowhere" end)
    blames_us(".* another world", function() guard:seek(select(2, load())) end)
    blames_us("wits.machine is for a scene's scripts", function() wits.machine "m" end)
    blames_us("item 1 is not an agent", function() world:positions { world } end)
    guard:despawn()
    blames_us("agent 1 'guard' has despawned", function() guard:position() end)
  end)

  it("of a script's has the script's line, and goes to on_fault", function()
    local faults = {}
    local _, guard = load(nil, { on_fault = function(fault) table.insert(faults, fault) end })
    guard:fire "fail"
    assert.matches("^main.lua:9: oops", faults[1].message)
    assert.equal(guard, faults[1].agent)
  end)

  it("ends an endless loop", function()
    local _, guard = load(nil, { limits = { seconds = 0.05 } })
    fails("^main.lua:8: script ran too long", function() guard:fire "loop" end)
  end)

  it("refuses a move from `report`", function()
    local world, guard
    world, guard = load(nil, { globals = function() guard:set { x = 1, y = 1 } end })
    fails("cannot change the world", function() world:report() end)
  end)

  it("meets any use of a destroyed world", function()
    local world, guard = load()
    local bag = world.data.bag
    guard:position()
    world:destroy()
    world:destroy()
    fails("destroyed", function() world:step() end)
    fails("destroyed", function() guard:position() end)
    fails("destroyed", function() guard:set { x = 1, y = 1 } end)
    fails("destroyed", function() world:positions { guard } end)
    fails("destroyed", function() return bag.gold end)
  end)

  it("meets a table whose world was collected, though its functions refer to it", function()
    local function drop_world()
      local world
      world = load(function() return world end)
      return world.data.bag
    end
    local bag = drop_world()
    jit.flush() -- traces hold the functions that they call
    collect()
    fails("collected", function() return bag.gold end)
  end)

  it("is all that a finalizer can cause", function()
    local world, guard = load()
    local finalizers = 0
    local function finalize()
      finalizers = finalizers + 1
      pcall(function() return #world:agents() end)
    end
    for i = 1, 3000 do
      getmetatable(newproxy(true)).__gc = finalize
      guard:fire("poke", { text = "number " .. i })
      assert(guard.payload.text == "number " .. i)
    end
    collect()
    assert.equal(3000, finalizers)
  end)
end)

describe("positions", function()
  it("go in and out in bulk, skipping those who have gone", function()
    local world = load()
    local agents = { world:spawn { driven = true }, world:spawn(), world:spawn { driven = true } }
    agents[2]:despawn()
    agents[3]:move(0, 1)
    world:set_positions(agents, { 1, 2, 3, 4, 5, 6 })
    world:step()
    assert.same({ 1, 2, 9, 9, 5, 6 }, world:positions(agents, { 9, 9, 9, 9, 9, 9 }))
    assert.same({ 0, 0, 0, 0, 0, 1 }, world:velocities(agents))
    fails("agent 2: position is", function() world:set_positions(agents, { "x" }) end)
  end)

  it("are set by the quick way as by the general one", function()
    local function hash_after(set)
      local world = wits.load("docs/examples/love/ai", { globals = { say = function() end } })
      for i = 1, 60 do
        set(world:find "thief", i / 3, 3.5) -- through walls
        world:step()
      end
      return world:hash()
    end
    assert.equal(
      hash_after(function(thief, x, y) thief:set { x = x, y = y, visible = true } end),
      hash_after(function(thief, x, y) thief:set { x = x, y = y } end)
    )
  end)

  -- In a process of its own, since what the JIT has met before decides what it compiles.
  it("are moved by compiled code", function()
    local game = [[
      package.path = ... .. "/love/?.lua"
      local guard = require("wits").load("scripts/patrol"):find "guard"
      local function walk()
        for _ = 1, 10000 do
          local x, y = guard:position()
          guard:set { x = x, y = y + guard:velocity() }
        end
      end
      walk()
      local interpreted = 0 -- compiled code calls no hook
      debug.sethook(function() interpreted = interpreted + 1 end, "", 100)
      walk()
      print(interpreted)]]
    local path = support.folder { ["walk.lua"] = game } .. "/walk.lua"
    local with_jit = tonumber(support.run("luajit", path, support.build))
    local without = tonumber(support.run("luajit", "-joff", path, support.build))
    assert.is_true(with_jit < without / 2, with_jit .. " against " .. without)
  end)
end)

describe("a recording", function()
  local function verify(world, recording)
    local hash = world:hash()
    world:destroy()
    assert.matches(hash, support.wits("replay", recording, "--headless", "--json"))
  end

  it("verifies, with the game's moves, fields, answers and objects", function()
    local recording = support.folder() .. "/game.wits"
    local dice = setmetatable({ rolls = 0 }, {})
    local function ask(agent, payload)
      payload.rolled = math.random(6)
      agent.world.data.bag.gold = payload.rolled
      return payload.rolled > 3 and dice or { payload.rolled }
    end
    local world, guard = load(ask, { record = recording })
    local crowd = { world:spawn { driven = true }, world:spawn { driven = true } }
    for tick = 1, 130 do
      guard:set { x = tick, y = 1 }
      guard.hp = tick
      guard:fire("poke", { tick = tick })
      world:set_positions(crowd, { tick, 0, 0, tick })
      world:step()
    end
    verify(world, recording)
  end)

  it("verifies when scripts read the game's tables", function()
    local recording, game = support.folder() .. "/game.wits", { route = { { 1, 1 }, { 2, 2 } } }
    local folder = support.folder {
      ["main.lua"] = "return { update = function(world) world:spawn():follow(game.route) end }",
    }
    local world = wits.load(folder, { globals = { game = game }, record = recording })
    for tick = 1, 20 do
      game.route[1][1] = tick
      world:step()
    end
    verify(world, recording)
  end)
end)
