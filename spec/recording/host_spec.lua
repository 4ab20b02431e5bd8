-- Whatever a host does to its world comes out the same in a replay that has no host.
local support = require "spec.recording.support"
local trials = require "spec.support.trials"
local wits = require "wits"

local TRIALS = trials(6)

local folder
before_each(function() folder = support.scene() end)
after_each(function() folder:remove() end)

--- A host with dice of its own, which does one thing at random each time it is called.
local function random_host(seed)
  local state, kept, handles = seed, { count = 0 }, {}
  local function draw(n)
    state = state * 6364136223846793005 + 1442695040888963407
    return (state >> 33) % n + 1
  end
  local function place() return { x = draw(140) / 10 + 0.5, y = draw(140) / 10 + 0.5 } end
  -- stylua: ignore
  local DEEDS = {
    function(_, guard) guard.hp = draw(9) / 2 end,
    function(_, guard) guard.hp = nil end,
    function(_, guard) if guard.bag then guard.bag.pouch.gems = draw(5) end end,
    function(_, guard, other) guard.bag, other.bag = other.bag, guard.bag end,
    function(_, guard) guard.kept = kept end,
    function() kept.count = kept.count + 1 end,
    function(world, guard) world.data[guard] = { guard, draw(3), [true] = "\0\xff" } end,
    function(world) world.params.extra = draw(4) end,
    function(_, guard) guard:fire("alarm", { at = place(), kept = kept }) end,
    function(_, guard, other) guard:switch("chase", other) end,
    function(_, guard) if guard.timer then guard.timer:cancel() end end,
    function(_, guard) table.insert(handles, guard:fire_after(0.1, "alarm", draw(9))) end,
    function(_, guard) table.insert(handles, (wits.claim(guard, "post", 2))) end,
    function(world) table.insert(handles, world:link(place(), place(), { length = 1 })) end,
    function()
      local handle = table.remove(handles)
      if handle then (handle.cancel or handle.release or handle.remove)(handle) end
    end,
    function(_, guard) guard:go_to(place(), { within = 1 }) end,
    function(_, guard) guard:follow({ place(), place() }, { loop = true }) end,
    function(_, guard, other) guard:face(other) end,
    function(_, guard) guard:set { speed = draw(4), avoid = "push", color = "red" } end,
    function(_, guard) guard:set { costs = { mud = false } } end,
    function(_, guard) guard:set { x = place().x, heading = draw(6) } end,
    function(_, guard) guard:add_tag("odd") end,
    function(_, guard) wits.forget(guard) end,
    function(world) world:find("thief"):set(place()) end,
    function(world) world:broadcast("alarm", kept, "odd") end,
    function(world) world:noise(8, 8, 20, { source = world:find "thief" }) end,
    function(world) world:set_terrain(place().x, place().y, "mud") end,
    function(world) world:set_wall(15.5, place().y, true) end,
    function(world) world.data.roll = world:random(100) end,
    function(world) world[draw(2) == 1 and "press" or "release"](world, "space") end,
    function(world)
      local brain = draw(2) == 1 and "guard" or world:require "guard"
      local new = world:spawn { brain = brain, tags = { "guard" }, x = 5, data = { kept = kept } }
      new.hp = draw(3)
    end,
    function(world, guard) if #world:agents "guard" > 4 then guard:despawn() end end,
    function(_, guard) pcall(guard.fire, guard, "no such event") end,
  }
  return function(world)
    local guards = world:agents "guard"
    DEEDS[draw(#DEEDS)](world, guards[draw(#guards)], guards[draw(#guards)])
    return draw(100)
  end
end

local function play(seed, load)
  local act, world = random_host(seed), nil
  local function think(self)
    if world:ticks() % 7 == 0 then self.answer = act(world) end
  end
  world = load { seed = seed, globals = { think = think } }
  for _ = 1, 100 do
    world:step(act(world) % 3)
    act(world)
  end
  return world
end

describe("a recording of a host", function()
  it("has all that the host does, between steps and in its functions", function()
    for seed = 1, TRIALS do
      local world = play(seed, function(options) return support.record(folder, options) end)
      local unrecorded = play(seed, function(options) return wits.load(folder.path, options) end)
      assert.equal(unrecorded:hash(), world:hash(), "seed " .. seed)
      support.assert_replays(folder, world)
    end
  end)

  local function with_update(body, globals)
    folder:edit("main.lua", 'world.data.pressed = world:key_down "space"', body)
    return support.record(folder, { globals = globals })
  end

  it("has what the host's functions gave, and what they raised", function()
    local world = with_update(
      [[local data = world.data
      data.a, data.b, data.c = roll()
      data.ok, data.why = pcall(refuse)
      data.late = maker()(world:ticks())]],
      {
        roll = function() return math.random(), nil, { math.random(9) } end,
        refuse = function() error({ code = math.random(9) }) end,
        maker = function()
          return function(n) return n + math.random(9) end
        end,
      }
    )
    world:step(5)
    support.assert_replays(folder, world)
  end)

  it("has the host's own objects, with their methods and changing fields", function()
    local Door = {}
    Door.__index = Door
    function Door:knock() return self.knocks * math.random(9) end
    local game = { door = setmetatable({ knocks = 1 }, Door), log = io.tmpfile() }
    local world = with_update(
      [[world.data.heard = game.door:knock() + game.door.knocks + game.log:seek() + os.clock()]],
      { game = game, os = os }
    )
    for i = 1, 5 do
      game.door.knocks = i
      game.log:write "more"
      world:step()
    end
    support.assert_replays(folder, world)
    assert.equal(0, Door.knock { knocks = 0 })
  end)

  it("runs the callbacks that scripts gave the host, when the host did", function()
    local later
    local world = with_update(
      [[local total = 0
      each(function(n) total = total + n end)
      world.data.total = total
      defer(function(n) world.data.late = total + n end)]],
      {
        each = function(visit) visit(math.random(99)) end,
        defer = function(callback) later = callback end,
      }
    )
    for _ = 1, 4 do
      world:step()
      later(math.random(99))
    end
    support.assert_replays(folder, world)
  end)

  it("has what the host's listeners do", function()
    local function on_transition(agent) agent.turns = math.random(99) end
    local world = support.record(folder, { on_transition = on_transition })
    world:broadcast "alarm"
    world:run(1)
    support.assert_replays(folder, world)
  end)

  it("has what a module's functions do to its variables when the host calls them", function()
    folder:write(
      "orders.lua",
      [[local level, queue = 1, {}
      local function push(order) queue[#queue + 1] = order end
      return {
        raise = function(by) level = level + by; push { level = level } end,
        clear = function() queue = {} end,
        take = function() return level, table.remove(queue) end,
      }]]
    )
    local world = with_update [[world.data[world:ticks()] = { require("orders").take() }]]
    local orders = world:require "orders"
    for i = 1, 6 do
      orders.raise(math.random(9))
      if i % 3 == 0 then orders.clear() end
      orders.raise(1)
      world:step()
    end
    support.assert_replays(folder, world)
  end)

  it(
    "has what any function of the scripts' does to its variables when the host calls it",
    function()
      folder:write(
        "tools.lua",
        [[local made, hidden = 0, { sum = 0 }
      total = 0
      local Tool = {}
      Tool.__index = Tool
      function Tool:use(n) made, hidden.sum, total = made + 1, hidden.sum + n, total + n end
      return function()
        local hits, listener = 0, nil
        return {
          tool = setmetatable({}, Tool),
          hit = function(n) hits = hits + n end,
          listen = function(fn) listener = fn end,
          read = function() return hits, listener and listener() end,
        }, function() return made, hidden.sum, total end
      end]]
      )
      local world = with_update [[local data = world.data
      data.kit = data.kit or require "tools"()
      data[world:ticks()] = { { data.kit.read() }, { select(2, require "tools"())() } }]]
      for i = 1, 4 do
        world:step()
        world.data.kit.hit(math.random(9))
        world.data.kit.tool:use(math.random(9))
        if i == 2 then world.data.kit.listen(function() return math.random(99) end) end
      end
      world:step()
      support.assert_replays(folder, world)
    end
  )

  it("has the host's edits to a machine", function()
    local world = support.record(folder)
    local guard = world:require "guard"
    guard:state("rest", { reason = function(self) self.hp = math.random(9) end })
    guard:add_transition(
      "patrol",
      "tired",
      { to = "rest", guard = function() return math.random(3) > 1 end }
    )
    for _ = 1, 5 do
      world:broadcast("tired", nil, "guard")
      world:step()
    end
    guard:remove_transition("patrol", "tired")
    guard:remove_state "rest"
    guard.note = "edited"
    world:step(5)
    support.assert_replays(folder, world)
  end)

  it("has the metatables that the host sets", function()
    local world = support.record(folder)
    world:broadcast "alarm"
    local bag, class = world:agents("guard")[1].bag, { coins = 7 }
    class.__index, bag.coins = class, nil
    world:step()
    setmetatable(bag, setmetatable(class, class))
    world:step()
    world.data.coins = bag.coins
    setmetatable(bag, nil)
    world:step()
    support.assert_replays(folder, world)
  end)

  it("has agents that the host holds after they have despawned", function()
    local world = with_update [[world:agents()[1]:despawn(); world:spawn { data = { n = 0 } }]]
    for _ = 1, 6 do
      local doomed = world:agents()[1]
      world:step()
      doomed.n = math.random(9)
      table.insert(world.data, doomed)
    end
    support.assert_replays(folder, world)
  end)

  it("keeps the order in which scripts visit the host's objects", function()
    local set = {}
    for i = 1, 20 do
      set[{}] = i
    end
    local world =
      with_update([[for _, n in pairs(set) do table.insert(world.data, n) end]], { set = set })
    world:step()
    support.assert_replays(folder, world)
  end)

  it("finds a table that the host has changed without a search of the world", function()
    local world = support.record(folder, { params = { guards = 500 } })
    world:broadcast "alarm"
    local guards, instructions = world:agents "guard", 0
    debug.sethook(function() instructions = instructions + 1000 end, "", 1000)
    for i = 1, 20 do
      guards[i + 400].bag.pouch.gems = i
      guards[i]:fire "calm"
    end
    debug.sethook()
    assert.is_true(instructions < 200000, instructions)
    support.assert_replays(folder, world)
  end)

  it("has each reload that worked", function()
    local world = support.record(folder, { globals = { think = function() end } })
    world:step(3)
    folder:edit("guard.lua", "self:wander()", "self:wander(")
    assert.is_nil(world:reload())
    world:step(3)
    folder:edit("guard.lua", "self:wander(", "self:move(1, 0)")
    assert(world:reload())
    world:step(3)
    folder:delete "guard.lua"
    support.assert_replays(folder, world)
  end)

  it("has assignments in a crowd, where a call cannot look at every table", function()
    local function think(self) self.hp = math.random(9) end
    local world =
      support.record(folder, { params = { guards = 1000 }, globals = { think = think } })
    for i = 1, 2 do
      world:agents()[100 * i].bag = { coins = i }
      world:step()
    end
    support.assert_replays(folder, world)
  end)

  it("has what the host's function assigns to an agent that it was not given", function()
    local guards
    local function think() guards[math.random(#guards)].hp = math.random(9) end
    local world = support.record(folder, { params = { guards = 300 }, globals = { think = think } })
    guards = world:agents "guard"
    world:step(5)
    support.assert_replays(folder, world)
  end)

  it("has a far assignment that a function makes only after many calls", function()
    local world, calls = nil, 0
    local function poll()
      calls = calls + 1
      if calls == 90 then world:agents()[2].hp = 3 end
    end
    world = with_update("for _ = 1, 50 do poll() end", { poll = poll })
    support.add_tables(world, 4000)
    world:step()
    world:step()
    support.assert_replays(folder, world)
  end)

  it("goes on from a save in the same file, though the last world is still there", function()
    local last = support.record(folder)
    last:step(200)
    local world = support.record(folder, { saved = assert(last:save()) })
    world:step(3)
    last:step(3)
    support.finish(last)
    world:step(3)
    support.assert_replays(folder, world)
  end)

  it("takes about ten bytes for a body that is moved", function()
    local world = support.record(folder, { params = { guards = 1000 } })
    local agents = world:agents()
    world:step()
    local before = #folder:read "run.wits"
    for tick = 1, 10 do
      for i = 1, 1000 do
        agents[i * 7 % 1000 + 1]:set { x = 1 + math.random(), y = tick }
      end
      world:step()
    end
    assert.is_true(#folder:read "run.wits" - before < 10.2 * 10000)

    -- Runs in order of id, of every length round that at which they lose their ids.
    for length = 15, 20 do
      before = #folder:read "run.wits"
      for i = 1, 1000 do
        if i % length > 0 then agents[i]:set { x = 1 + math.random(), y = length % 9 } end
      end
      world:step()
      assert.is_true(#folder:read "run.wits" - before < 12 * (1000 - 1000 // length))
    end
    support.assert_replays(folder, world)
  end)
end)

describe("a game that is recorded", function()
  --- What `game(load)` gives must be the same with and without a recording.
  local function assert_unchanged(game)
    local world
    local recorded = game(function(options)
      world = support.record(folder, options)
      return world
    end)
    assert.same(game(function(options) return wits.load(folder.path, options) end), recorded)
    return recorded, world
  end

  it("finds its own functions where it put them", function()
    folder:edit(
      "guard.lua",
      "if think then think(self) end",
      [[self.copy = game.roll
      self.same = game.is_roll(self.copy) and self.own == self.copy
      self.own()]]
    )
    local seen, world = assert_unchanged(function(load)
      local class, rolls = {}, 0
      local function roll() rolls = rolls + 1 end
      local game = setmetatable({ roll = roll }, { __index = class })
      function class.is_roll(fn) return fn == roll and game.roll == roll end
      local is_roll, world = class.is_roll, load { globals = { game = game } }
      for _, guard in ipairs(world:agents "guard") do
        guard.own = roll
      end
      world:step(3)
      local guard = world:agents("guard")[1]
      local found = { game.roll, guard.own, guard.copy }
      return {
        rolls,
        guard.same,
        class.is_roll == is_roll,
        found[1] == roll and found[2] == roll and found[3] == roll,
        #assert(world:save()) > 0,
      }
    end)
    assert.same({ 9, true, true, true, true }, seen)
    support.assert_replays(folder, world)
  end)

  it("has the same hash, though the world holds one of its functions", function()
    local function roll() end
    local _, world = assert_unchanged(function(load)
      local world = load { globals = { roll = roll } }
      world.data.roll = roll
      local before = world:hash()
      world:step(3)
      return { before, world:hash() }
    end)
    support.assert_replays(folder, world)
  end)

  it("gives a reload the globals that it has added since", function()
    local hp, world = assert_unchanged(function(load)
      local globals = {}
      local world = load { globals = globals }
      function globals.think(self) self.hp = 4 end
      assert(world:reload())
      world:step()
      return world:agents()[1].hp
    end)
    assert.equal(4, hp)
    support.assert_replays(folder, world)
  end)

  it("gets the same errors, and so do its scripts", function()
    folder:edit(
      "main.lua",
      'world.data.pressed = world:key_down "space"',
      [[world.data.errors = {
        select(2, pcall(function() return world:find("thief"):seek "home" end)),
        select(2, pcall(function() game.refuse() end)),
        select(2, pcall(function() game.floor "high" end)),
        select(2, pcall(function() game:rep(2) end)),
      }]]
    )
    local game =
      { refuse = function() error("not now", 2) end, floor = math.ult, rep = string.pack }
    local errors, world = assert_unchanged(function(load)
      local world = load { globals = { game = game } }
      world:step()
      local errors, thief = { table.unpack(world.data.errors) }, world:find "thief"
      errors[5] = select(2, pcall(function() return thief:seek "home" end))
      errors[6] = select(2, pcall(function() thief.seek(thief, "home") end))
      errors[7] = select(2, pcall(function() world:link(1, 2) end))
      return errors
    end)
    assert.matches("main.lua:%d+: seek: ", errors[1])
    assert.matches("main.lua:%d+: not now", errors[2])
    assert.matches("host_spec.lua:%d+: seek: ", errors[5])
    support.assert_replays(folder, world)
  end)
end)
