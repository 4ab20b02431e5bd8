local failure = require "spec.support.failure"
local folder = require "spec.support.folder"
local process = require "spec.support.process"
local wits = require "wits"

local function scene_with(keys) return folder { ["main.lua"] = ("return { %s }"):format(keys) } end

local EARLY = [[always = { early = function(world) return world:ticks() < 5, "it is late" end }]]

describe("a scene's always", function()
  it("faults by name, and ends the step at that tick", function()
    local world = wits.load(scene_with(EARLY).path)
    local message = failure(world.step, world, 100)
    assert.equal("main.lua:1: always 'early' does not hold: it is late (tick 5)", message)
    assert.equal(5, world:ticks())
  end)

  it("faults in a headless run", function()
    local result = process.wits { "run", scene_with(EARLY).path, "--headless", "--ticks", 9 }
    assert.equal(1, result.status)
    assert.matches("always 'early' does not hold", result.err)
  end)

  it("faults once each time that it stops holding", function()
    local scene, ticks =
      scene_with "always = { a = function(world) return world:ticks() % 10 < 5 end }", {}
    local function on_fault(fault) table.insert(ticks, fault.tick) end
    wits.load(scene.path, { on_fault = on_fault }):step(30)
    assert.same({ 5, 15, 25 }, ticks)
  end)

  it("cannot change the world, or use up its random numbers", function()
    local world = wits.load(scene_with("always = { a = function(w) return w:spawn {} end }").path)
    local message = failure(world.step, world)
    assert.matches("cannot change the world %(in always 'a', tick 1%)", message)
    world:step(3)
    assert.same({}, world:agents())

    local plain = wits.load(scene_with("").path)
    world = wits.load(scene_with("always = { a = function() return math.random() end }").path)
    plain:step(3)
    world:step(3)
    assert.equal(plain:hash(), world:hash())
  end)

  it("follows reloads", function()
    local scene = scene_with "params = {}"
    local world = wits.load(scene.path)
    world:step(10)
    scene:edit("main.lua", "params = {}", EARLY)
    assert(world:reload())
    assert.matches("'early'.*tick 11", failure(world.step, world))
    scene:edit("main.lua", "< 5", "< 20")
    assert(world:reload())
    assert.matches("'early'.*tick 20", failure(world.step, world, 100))
  end)

  it("is stopped if it never returns", function()
    local scene = scene_with "always = { a = function() while true do end end }"
    local world = wits.load(scene.path, { limits = { seconds = 0.02 } })
    assert.matches("too long.*in always 'a'", failure(world.step, world))
    world:step()
  end)

  it("is not tested without setup, and nor is a sometimes outside exploring", function()
    wits.load(scene_with(EARLY).path, { setup = false }):step(10)
    local world = wits.load(scene_with("sometimes = { a = error }, novelty = error").path)
    world:step(10)
    assert.equal(10, world:ticks())
  end)

  it("needs names and functions", function()
    assert.matches("needs a name", failure(wits.load, scene_with("always = { print }").path))
    local message = failure(wits.load, scene_with("sometimes = { a = true }").path)
    assert.matches("main.lua:1: sometimes 'a' must be a function, not a boolean", message)
  end)
end)
