local failure = require "spec.support.failure"
local folder = require "spec.support.folder"
local process = require "spec.support.process"
local support = require "spec.scene.support"
local wits = require "wits"

local in_callback, with_brain = support.in_callback, support.with_brain

describe("a scene's globals", function()
  it("are free while loading, and its own", function()
    local _, bob = with_brain [[
      RANGE, later = (MISSING or 5), nil
      m:state("a", { enter = function(self)
        later, RANGE = RANGE, nil
        self.seen = { later, RANGE }
      end })
    ]]
    assert.same({ 5 }, bob.seen)
    assert.is_nil(rawget(_G, "RANGE"))
  end)

  it("are strict inside callbacks", function()
    assert.matches("^main.lua:1: unknown global 'pirnt'.*'print'", failure(in_callback, "pirnt(1)"))
    assert.matches("^main.lua:1: unknown global 'count'", failure(in_callback, "count = 1"))
  end)

  it("are strict again after a module has failed to load in a callback", function()
    local faults = {}
    local world = with_brain(
      [[m:state("a", { stay = function() require "spin" end })
      m:state("b", { stay = function() oops = 1 end })]],
      { ["spin.lua"] = "while true do end" },
      {
        limits = { seconds = 0.1 },
        on_fault = function(fault) table.insert(faults, fault.message) end,
      }
    )
    world:spawn { brain = "m", state = "b" }
    world:step()
    assert.matches("^spin.lua:1: script ran too long", faults[1])
    assert.matches("unknown global 'oops'", faults[2])
  end)

  it("answer the probes of portable libraries", function()
    local body = [[return (unpack or table.unpack)({ 1 }),
      (loadstring or load)("return math.pi > 3")(), type(debug.traceback()),
      package.loaded.table == table, os.time(), getmetatable("").__index == string]]
    assert.same({ 1, true, "string", true, 0, true }, { in_callback(body) })
  end)
end)

describe("a script", function()
  for _, body in ipairs {
    "io.open('x', 'w')",
    "os.execute 'true'",
    "os.remove 'x'",
    "os.exit()",
    "dofile 'main.lua'",
    "loadfile 'main.lua'",
    "load('return _G')().io.open 'x'",
    "require('io').open 'x'",
    "package.loadlib('x', 'y')",
    "debug.getregistry()",
    "debug.sethook()",
    "debug.getinfo(2, 'f').func()",
    "assert(load(('').dump(function() end), 'x', 'b'))",
    "setmetatable({}, { __gc = print })",
    "setmetatable(world, {})",
    "getmetatable(world:spawn {}).__index = nil",
    "require('wits').load '.'",
    "world:reload()",
  } do
    it("cannot do " .. body, function()
      assert(load(body)) -- a slip in the case would fail at that line too
      assert.matches("^main.lua:1: ", failure(in_callback, body))
    end)
  end

  it("changes only its own copies of the libraries", function()
    local body = [[
      function string.shout(text) return text:upper() .. "!" end
      table.insert, math.floor, require("wits").sense.near = nil, nil, nil
      getmetatable("").__index.rep = nil
      return ("a"):shout()
    ]]
    assert.equal("A!", in_callback(body))
    assert.is_nil(("a").shout)
    assert.equal("aa", ("a"):rep(2))
    assert.is_function(wits.sense.near)
    assert.same({ 1, "nil" }, { in_callback "return math.floor(1.5), type(('').shout)" })
  end)

  it("is stopped inside a method of a string", function()
    local options = { limits = { seconds = 0.1 } }
    assert.matches("ran too long", failure(in_callback, "('a'):rep(3000):find '.-.-.-b'", options))
    assert.matches("too large", failure(in_callback, "('a'):rep(1e12)"))
  end)

  it("that runs away stops its own agent alone, until it is fixed", function()
    local faults = {}
    local world, bob, scene = with_brain(
      "m:state('a', { stay = function(self) while self.name do end self.ran = true end })",
      nil,
      { limits = { seconds = 0.1 }, on_fault = function(fault) table.insert(faults, fault) end }
    )
    local other = world:spawn { brain = "m" }
    world:step(3)
    assert.equal(1, #faults)
    assert.equal(bob, faults[1].agent)
    assert.is_true(other.ran)
    scene:edit("brain.lua", "while self.name do end", "")
    assert.matches("1 agent resumed", select(2, world:reload()))
    world:step()
    assert.is_true(bob.ran)
  end)
end)

describe("a run", function()
  it("draws math.random from the world's stream, which loading leaves alone", function()
    local main = [[math.random() return { setup = function(world)
      math.randomseed(9)
      world.data.drawn = { math.random(), math.random(10), math.random(5, 6) }
    end }]]
    local world, twin =
      wits.load(folder({ ["main.lua"] = main }).path, { seed = 3 }), wits.world { seed = 3 }
    assert.same({ twin:random(), twin:random(10), twin:random(5, 6) }, world.data.drawn)
    assert.equal("integer", math.type(in_callback "return math.random(0)"))
  end)

  it("is not changed by math.random in draw or report", function()
    local main = [[local function roll() return { n = math.random(6) } end
      return { draw = roll, report = roll }]]
    local world = wits.load(folder({ ["main.lua"] = main }).path)
    local hash = world:hash()
    assert.is_true(require("wits.world").internals(world).scene:draw {})
    assert.is_number(world:report().n)
    assert.equal(hash, world:hash())
  end)

  it("has os.clock as its simulated time", function()
    local world, bob = with_brain [[
      m:state("a", { stay = function(self) self.same = os.clock() == self.world:time() end })
    ]]
    world:step(30)
    assert.is_true(bob.same)
  end)

  it("has the same hash in separate processes", function()
    local scene = folder {
      ["main.lua"] = [[return { setup = function(world)
        local set, list = {}, {}
        for i = 1, 40 do set["k" .. i], set[i * 3], set[world:spawn {}] = i, i, i end
        for _, value in pairs(set) do table.insert(list, { value, math.random() }) end
        table.sort(list, function(a, b) return a[1] % 3 < b[1] % 3 end)
        for _, item in ipairs(list) do world:spawn { x = item[1], y = item[2] } end
        print("hash " .. world:hash())
      end }]],
    }
    scene:write("run.lua", ("require('wits').load(%q)"):format(scene.path))
    local function hash()
      return process.wits({ "test", scene:file "run.lua" }).out:match "hash (%S+)"
    end
    local first = hash()
    assert.is_string(first)
    assert.equal(first, hash())
  end)
end)
