-- What a reload does to the values that a world holds, and to its settings.
local folder = require "spec.support.folder"
local support = require "spec.scene.support"
local wits = require "wits"

local function load(files, options)
  local scene = folder(files)
  return wits.load(scene.path, options), scene
end

describe("after a reload", function()
  local DOG = [[
    local Dog = { tricks = { "sit" } }
    Dog.__index = Dog
    function Dog.new() return setmetatable({}, Dog) end
    function Dog.speak() return "woof" end
    return Dog
  ]]

  it("objects, exports and keys point to the new module", function()
    local world, scene = load {
      ["dog.lua"] = DOG,
      ["main.lua"] = [[local Dog = require "dog"
        return { setup = function(world)
          local held = { pets = { Dog.new() }, speak = Dog.speak, tricks = Dog.tricks }
          held[Dog] = "key"
          world:spawn { name = "bob", data = held }
          world.data.heir = setmetatable({}, { __index = Dog })
        end }]],
    }
    for _, edit in ipairs { { "woof", "arf" }, { "arf", "yap" } } do
      scene:edit("dog.lua", edit[1], edit[2])
      assert.same({ true, "reloaded dog.lua" }, { world:reload() })
    end
    local bob, Dog = world:find "bob", world:require "dog"
    assert.same(
      { "yap", "yap", "yap" },
      { bob.pets[1].speak(), bob.speak(), world.data.heir.speak() }
    )
    assert.equal(Dog.tricks, bob.tricks)
    assert.equal("key", bob[Dog])
  end)

  it("a payload has its new class", function()
    local world, bob, scene = support.with_brain(
      [[require "dog"
      local function listen(self, dog) self.heard = dog.speak() end
      m:state("a", { on = { meet = { action = listen } } })]],
      { ["dog.lua"] = DOG }
    )
    bob:fire_after(0.1, "meet", world:require("dog").new())
    scene:edit("dog.lua", "woof", "arf")
    assert(world:reload())
    world:run(0.2)
    assert.equal("arf", bob.heard)
  end)

  it("a local class is followed too, but a local table that the world holds is kept", function()
    local world, scene = load {
      ["main.lua"] = DOG:gsub("return Dog", "") .. [[local score = { points = 0 }
        return { setup = function(world)
          world.data.dog, world.data.score = Dog.new(), score
        end }]],
    }
    world.data.score.points = 7
    scene:edit("main.lua", "woof", "arf")
    assert(world:reload())
    assert.same({ "arf", 7 }, { world.data.dog.speak(), world.data.score.points })
  end)

  it("a module-level table that nothing has written to is the new one", function()
    local world, scene = load {
      ["main.lua"] = [[local RED, kinds, state = {}, { orc = { hp = 1 } }, { bag = {} }
        return { report = function(world) return { red = world.data.team == RED } end,
          setup = function(w) w.data = { team = RED, kind = kinds.orc, state = state } end }]],
    }
    world.data.state.bag[1] = "key"
    scene:edit("main.lua", "hp = 1", "hp = 2")
    assert(world:reload())
    assert.same({ { red = true }, 2 }, { world:report(), world.data.kind.hp })
    assert.same({ "key" }, world.data.state.bag)
  end)

  it("a callable class that counts its objects is the new one", function()
    local world = load {
      ["main.lua"] = [[local function new(class) class.count = class.count + 1 return { class } end
        local Dog = setmetatable({ count = 0 }, { __call = new })
        return { setup = function(world) world.data.dog = Dog() end,
          report = function(world) return { is_dog = world.data.dog[1] == Dog } end }]],
    }
    assert(world:reload())
    assert.is_true(world:report().is_dog)
  end)

  for edit, case in pairs {
    ["an insertion"] = { "{ 'imp' }, { 'orc' }, { 'elf' }", "orc", "elf" },
    ["a removal"] = { "{ 'elf' }", "orc", "elf" },
    ["a swap"] = { "{ 'elf' }, { 'orc' }", "orc", "elf" },
    ["an edit"] = { "{ 'elf' }, { 'imp' }", "elf", "imp" },
    ["an edit and an addition"] = { "{ 'ogre' }, { 'elf' }, { 'imp' }", "ogre", "elf" },
  } do
    it("the items of a list find their heirs after " .. edit, function()
      local world, scene = load {
        ["kinds.lua"] = "return { { 'orc' }, { 'elf' } }",
        ["main.lua"] = [[local kinds = require "kinds"
          return { setup = function(world) world.data.held = { kinds[1], kinds[2] } end }]],
      }
      scene:write("kinds.lua", "return { " .. case[1] .. " }")
      assert(world:reload())
      assert.same({ { case[2] }, { case[3] } }, world.data.held)
    end)
  end

  it("a function sent as a payload is the new one", function()
    local world, bob, scene = support.with_brain(
      [[require "dog"
      local function listen(self, speak) self.heard = speak() end
      m:state("a", { on = { meet = { action = listen } } })]],
      { ["dog.lua"] = DOG }
    )
    bob:fire_after(0.1, "meet", world:require("dog").speak)
    scene:edit("dog.lua", "woof", "arf")
    assert(world:reload())
    world:run(0.2)
    assert.equal("arf", bob.heard)
  end)

  for spawn, holders in pairs {
    ["data = { f = shared }"] = "3 agents",
    ["data = { f = started(coroutine.wrap(job)) }"] = "3 agents",
    ["brain = m, data = { f = job }"] = "3 waiting coroutines",
  } do
    it("old code is reported in " .. spawn, function()
      local world, scene = load {
        ["main.lua"] = [[local m = require("wits").machine "m"
          m:state("a", { run = function(self) self:f() end })
          local function job(agent) return 1, agent and agent:wait(9), coroutine.yield() end
          local function started(resume) resume() return resume end
          return { setup = function(world)
            local function shared() return 1 end
            for _ = 1, 3 do world:spawn { ]] .. spawn .. [[ } end
          end }]],
      }
      assert.not_matches("warning", select(2, world:reload()))
      scene:write("main.lua", (scene:read("main.lua"):gsub("return 1", "return 2")))
      assert.matches("warning: " .. holders .. " still hold old code", select(2, world:reload()))
    end)
  end

  it("a closure sees new constants, and is reported once its own code is old", function()
    local world, scene = load {
      ["main.lua"] = [[local N = 1
        return { setup = function(world)
          for i = 10, 20, 10 do world:spawn { data = { f = function() return i + N end } } end
        end }]],
    }
    scene:edit("main.lua", "N = 1", "N = 2")
    assert.same({ true, "reloaded main.lua" }, { world:reload() })
    assert.equal(12, world:agents()[1].f())
    scene:edit("main.lua", "i + N", "i - N")
    local warning = "warning: 2 agents still hold old code (a function made at main.lua:3)"
    local note = "the new setup takes effect at the next start; "
    assert.same({ true, "reloaded main.lua: " .. note .. warning }, { world:reload() })
  end)

  it("edited params apply unless overridden, and setup does not run again", function()
    local main =
      "return { params = { a = 1, b = 1, c = 5 }, setup = function(world) world:spawn {} end }"
    local world, scene = load({ ["main.lua"] = main }, { params = { b = 9 } })
    world.params.c = 6
    scene:edit("main.lua", "a = 1, b = 1", "a = 2, b = 2, d = 2")
    assert(world:reload())
    assert.same({ a = 2, b = 9, c = 6, d = 2 }, world.params)
    assert.equal(1, #world:agents())
  end)

  it("the world's callbacks are new, and the summary names keys that have to wait", function()
    local world, scene = load {
      ["main.lua"] = [[local m = require("wits").machine "m"; m:state "a"
        local function note(agent) agent.heard = "old" end
        return { world = { tick = 0.5, on_transition = note } }]],
    }
    scene:edit("main.lua", "old", "new")
    scene:edit("main.lua", "0.5", "0.25")
    assert.same(
      { true, "reloaded main.lua: the new world.tick takes effect at the next start" },
      { world:reload() }
    )
    local agent = world:spawn { brain = "m" }
    agent:switch "a"
    assert.equal("new", agent.heard)
  end)

  it("the map is new if it was edited, and only then", function()
    local world, scene = load {
      ["main.lua"] = "return { world = { map = 'maps/a.map' } }",
      ["maps/a.map"] = "type octile\nheight 1\nwidth 3\nmap\n..@\n",
    }
    local function walls()
      return { world:is_wall(0.5, 0.5), world:is_wall(1.5, 0.5), world:is_wall(2.5, 0.5) }
    end
    world:set_wall(0.5, 0.5, true)
    assert(world:reload())
    assert.same({ true, false, true }, walls())
    scene:edit("maps/a.map", "..@", ".@.")
    assert.same({ true, "reloaded a.map: the map changed" }, { world:reload() })
    assert.same({ true, true, false }, walls())
    scene:write("maps/a.map", "broken")
    assert.matches("a.map", select(2, world:reload()))
    assert.same({ true, true, false }, walls())
  end)

  it("very deep data is intact", function()
    local world, scene = load {
      ["main.lua"] = [[local chain
        for i = 1, 20000 do chain = { next = chain } end
        local m = require("wits").machine "m"
        m:state("a", { enter = function(self) self.chain = chain end })
        return { setup = function(world) world:spawn { brain = m } end }]],
    }
    scene:edit("main.lua", "20000", "20001")
    assert.matches("1 agent restarted in a", select(2, world:reload()))
  end)

  it("memory is flat, however many came before", function()
    local world, bob, scene = support.with_brain [[
      local N = 1
      m:state("a", { run = function(self) self.f = function() return N end self:wait(1e6) end })
      m:state("b", { enter = function() return "x" end })
    ]]
    local function kilobytes_after(reloads)
      for count = 1, reloads do
        scene:edit(
          "brain.lua",
          count % 2 == 1 and '"x"' or '"y"',
          count % 2 == 1 and '"y"' or '"x"'
        )
        assert(world:reload())
        world:step()
      end
      collectgarbage()
      collectgarbage()
      return collectgarbage "count"
    end
    local early = kilobytes_after(20)
    local middle = kilobytes_after(90)
    -- A leak shows in both halves, and a table that doubles once shows in only one.
    assert.is_true(math.min(middle - early, kilobytes_after(90) - middle) < 9)
    assert.equal(1, bob.f())
  end)
end)
