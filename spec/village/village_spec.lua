local actions = require "wits.debug.actions"
local wits = require "wits"
local worlds = require "wits.world"
require "wits.assert"

local function village(params) return wits.load("scripts/village", { params = params }) end

local function without(world, ...)
  for _, name in ipairs { ... } do
    world:find(name):despawn()
  end
  return world
end

local function action_of(agent) return actions.describe(worlds.internals(agent.world), agent) end

local function run_until(world, condition) assert.is_true(world:run_until(condition, 60)) end

describe("a villager", function()
  local world, ada, needs

  before_each(function()
    world = without(village { villagers = 1 }, "raider", "warden")
    ada, needs = world:find("Ada"), world:require("needs")
    for _, need in ipairs(needs.ALL) do
      needs.meet(ada, need.name)
    end
  end)

  local function until_she_is(doing)
    run_until(world, function() return action_of(ada) == doing end)
  end

  it("farms while nothing presses", function()
    until_she_is("reaping")
    run_until(world, function() return world.data.grain == 12 end)
  end)

  for need, doing in pairs { hunger = "eating", thirst = "drinking", fatigue = "asleep" } do
    it("breaks off hauling to see to urgent " .. need, function()
      until_she_is("storing")
      ada.met[need] = -1000
      until_she_is(doing)
      assert.same({ 2, 10 }, { ada.grain, world.data.grain })
      run_until(world, function() return needs.level(ada, need) < 0.1 end)
    end)
  end

  it("works for her food when the granary is empty", function()
    world.data.grain, world.data.stolen, ada.met.hunger = 0, 10, -1000
    run_until(world, function() return world.data.eaten == 1 end)
    assert.equal(2, world.data.harvested)
  end)

  it("fetches a meal from the granary when that is nearer than the field", function()
    ada:set { x = 25, y = 20 }
    ada.met.hunger = -1000
    run_until(world, function() return world.data.eaten == 1 end)
    assert.same({ 9, 0 }, { world.data.grain, world.data.harvested })
  end)

  it("works on while every bed is taken", function()
    local lodger = world:spawn {}
    for _, bed in ipairs(world:agents("bed")) do
      wits.claim(lodger, bed)
    end
    ada.met.fatigue = -1000
    until_she_is("reaping")
    lodger:despawn()
    until_she_is("asleep")
  end)

  it("flees from a raider, is dazed by a blow, and flees on", function()
    local x, y = ada:position()
    world:spawn { tags = { "raider" }, x = x - 2, y = y }
    world:step()
    ada:fire("hit")
    assert.in_state(ada, "dazed")
    world:run(1.5)
    assert.equal("flee", (ada:order()))
    world:run(3)
    assert.in_state(ada, "calm")
  end)
end)

describe("the raider", function()
  local world, raider

  before_each(function()
    world = without(village { villagers = 1 }, "warden")
    raider = world:find("raider")
    raider:fire("rested")
  end)

  local function until_in(state)
    run_until(world, function() return raider:in_state(state) end)
  end

  local function stun()
    world:press("space")
    world:step()
    world:release("space")
    assert.in_state(raider, "stunned")
  end

  local function meet_ada()
    local x, y = raider:position()
    world:find("Ada"):set { x = x - 1, y = y }
    until_in("swing")
  end

  it("swings without breaking stride", function()
    meet_ada()
    assert.same({ "approach", "swing" }, raider:states())
    local before = raider:position()
    until_in("recover")
    assert.in_state(world:find("Ada"), "dazed")
    assert.is_true(raider:position() < before - 0.5)
  end)

  it("stands while stunned, and then goes on with both its walk and its swing", function()
    meet_ada()
    stun()
    local x = raider:position()
    world:run(1.9)
    assert.equal(x, (raider:position()))
    until_in("raid")
    assert.same({ "approach", "swing" }, raider:states())
    until_in("loot")
  end)

  it("carries grain to its camp", function()
    until_in("camp")
    assert.equal(5, world.data.stolen)
  end)

  it("gives up its sack with its nerve", function()
    without(world, "Ada")
    until_in("escape")
    for _ = 1, 3 do
      stun()
      world:run(2.1)
    end
    assert.took(raider, "stunned", "camp")
    assert.same({ 10, 0 }, { world.data.grain, world.data.stolen })
  end)
end)

describe("the warden", function()
  it("keeps up one chase for as long as it sees a raider", function()
    local world = without(village { villagers = 0 }, "raider")
    local warden = world:find("warden")
    local raider = world:spawn { tags = { "raider" }, x = 18, y = 12, speed = 2.4 }
    raider:move(1, 0)
    world:run(0.2)
    assert.equal("chase", action_of(warden))
    local aborts = 0
    worlds.internals(world).tracer:set("spec", function(record)
      if record.kind == "abort" then aborts = aborts + 1 end
    end)
    world:run(3)
    assert.same({ "chase", 0 }, { action_of(warden), aborts })
    raider:despawn()
    world:run(0.2)
    assert.equal("patrol", action_of(warden))
  end)
end)

describe("the village", function()
  it("feeds itself, is raided and fights back, the same way every time", function()
    local world, again = village(), village()
    world:run(120)
    again:run(60)
    assert(again:reload())
    again:run(60)
    assert.equal(world:hash(), again:hash())
    local report = world:report()
    for _, name in ipairs { "harvested", "eaten", "stolen", "stuns" } do
      assert(report[name] > 0, "no " .. name)
    end
  end)
end)
