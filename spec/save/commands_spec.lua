-- Saved games from the command line, in `wits check` and in the window.
local Driver = require "spec.support.driver"
local folder = require "spec.support.folder"
local process = require "spec.support.process"

local COUNTER = [[
local wits = require "wits"
wits.machine("m"):state("a", { stay = function(self) self.n = self.n + math.random(9) end })
return {
  params = { stop = 0, closure = 0 },
  setup = function(world) world:spawn { brain = "m", name = "ann", data = { n = 0 } } end,
  update = function(world)
    assert(world:ticks() ~= world.params.stop, "stopped")
    if world:ticks() == world.params.closure then world.data.later = function() end end
  end,
}
]]

local function new_scene() return folder { ["main.lua"] = COUNTER } end

local function run(scene, words)
  local command = { "run", ".", "--headless", "--json" }
  for word in words:gmatch "%S+" do
    table.insert(command, word)
  end
  return process.wits(command, scene.path)
end

describe("wits run", function()
  it("goes on from --save with --load, as if it had not stopped", function()
    local scene = new_scene()
    assert.equal(0, run(scene, "--seed 5 --ticks 10 --save a.save").status)
    assert.equal(0, run(scene, "--load a.save --ticks 10 --save a.save").status)
    assert.equal(run(scene, "--seed 5 --ticks 30").out, run(scene, "--load a.save --ticks 10").out)
  end)

  it("leaves the old save alone after a fault, or if the world cannot be saved", function()
    local scene = new_scene()
    scene:write("a.save", "the old one")
    for param, reason in pairs { stop = "because of the fault", closure = "world.data.later" } do
      local result = run(scene, ("--ticks 5 --save a.save --set %s=3"):format(param))
      assert.equal(1, result.status)
      assert.matches(reason, result.err)
    end
    assert.equal("the old one", scene:read "a.save")
  end)

  it("refuses what it cannot load, and to write over its inputs", function()
    local scene = new_scene()
    run(scene, "--ticks 1 --save a.save")
    scene:write("cut.save", scene:read("a.save"):sub(1, 60))
    for words, reason in pairs {
      ["--load cut.save"] = "cut.save: .*cut",
      ["--load none.save"] = "cannot read the save",
      ["--load a.save --seed 2"] = "a save has its own",
      ["--load a.save --trace a.save"] = "would overwrite",
      ["--save main.lua"] = "would overwrite",
    } do
      local result = run(scene, "--ticks 1 " .. words)
      assert.not_equal(0, result.status)
      assert.matches(reason, result.err)
    end
  end)
end)

describe("wits check", function()
  it("names a field that cannot be saved", function()
    local result =
      process.wits({ "check", ".", "--seconds", "1", "--set", "closure=9" }, new_scene().path)
    assert.matches("main.lua:8: advice: cannot save world.data.later: it is a function", result.out)
    assert.equal(0, result.status)
  end)

  it("reports a fault in `loaded`", function()
    local scene = new_scene()
    scene:edit("main.lua", "params =", "loaded = function() error 'oops' end, params =")
    local result = process.wits({ "check", ".", "--seconds", "0.1" }, scene.path)
    assert.matches("main.lua:4: error: a save of the last tick does not load: oops", result.out)
  end)
end)

describe("the window", function()
  it("saves and loads with keys, and then rewinds as far as the save", function()
    local scene = new_scene()
    local driver <close> = Driver.open(scene.path)
    local session = driver.session
    local function now()
      return { session.connection.status.ticks, session.connection:request "hash" }
    end
    session.save_to = scene:file "quick.save"
    driver:key "ctrl+j"
    driver:expect "there is no save to load"
    driver:step(20)
    driver:key "ctrl+m"
    local saved = now()
    driver:step(15)
    local later = now()
    driver:key "ctrl+j"
    assert.same(saved, now())
    driver:step(15)
    assert.same(later, now())
    assert.equal(5, session.timeline:log():step_of(25))
    driver:key "ctrl+home"
    assert.same(saved, now())
    driver:key "ctrl+r"
    assert.equal(0, now()[1])
  end)
end)
