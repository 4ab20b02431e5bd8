local Stage = require "spec.crowd.stage"

local function start(stage) stage:tap("space") end
local function be_eaten(stage) stage:devour(stage.me) end
local function lose_other(stage) stage:devour(stage.other) end
local function meet_threat(stage) stage:put(stage.other, 12, 8) end
local function meet_prey(stage) stage:put(stage.other, 8, 10) end
local function see_food(stage) stage:add_food(10) end
local function lose_food(stage) stage.food:remove_tag("neutral") end
local function outgrow_other(stage) stage.me.size = stage.other.size + 2 end
local function get_clear(stage) stage.other:set { x = 12 } end
local function run_out_of_time(stage) stage.world.params.length = 0 end
local function wait() end

local EDGES = {
  { "Stay", "Start", "Patrol", start },
  { "Patrol", "BeEaten", "Death", be_eaten },
  { "Patrol", "InRunAwayArea", "RunAway", meet_threat },
  { "Patrol", "InAttackArea", "Attack", meet_prey },
  { "Patrol", "CanEatObj", "EatObj", see_food },
  { "Patrol", "Init", "Stay", run_out_of_time },
  { "EatObj", "BeEaten", "Death", be_eaten },
  { "EatObj", "InRunAwayArea", "RunAway", meet_threat },
  { "EatObj", "InAttackArea", "Attack", meet_prey },
  { "EatObj", "NotEatObj", "Patrol", lose_food, seconds = 0.4 },
  { "EatObj", "Init", "Stay", run_out_of_time },
  { "Attack", "BeEaten", "Death", be_eaten },
  { "Attack", "AttackGoalDeath", "Patrol", lose_other },
  { "Attack", "AttackTimeOut", "Patrol", wait, seconds = 60 },
  { "Attack", "Init", "Stay", run_out_of_time },
  { "RunAway", "BeEaten", "Death", be_eaten },
  { "RunAway", "AwayGoalDeath", "Patrol", lose_other },
  { "RunAway", "AwayCanEat", "Attack", outgrow_other },
  { "RunAway", "AwayEscape", "Patrol", get_clear },
  { "RunAway", "Init", "Stay", run_out_of_time },
  { "Death", "Revival", "Patrol", wait, seconds = 3.2 },
  { "Death", "Init", "Stay", run_out_of_time },
}

local function name_of(from, event, to) return ("%s: %s -> %s"):format(from, event, to) end

describe("a crowd leader's brain", function()
  for _, edge in ipairs(EDGES) do
    local from, event, to, provoke = table.unpack(edge)
    it("takes " .. name_of(from, event, to), function()
      local stage = Stage.in_state(from)
      local me, before = stage.me, #stage.me:history()
      provoke(stage)
      stage.world:run_until(function() return #me:history() > before end, edge.seconds or 0.2)
      local taken = assert(me:history()[before + 1], "it took no edge")
      assert.same({ from, event, to }, { taken.from, taken.event, taken.to })
    end)
  end

  it("has those 22 edges and no others", function()
    local wanted, found = {}, {}
    for _, edge in ipairs(EDGES) do
      wanted[name_of(table.unpack(edge))] = true
    end
    local brain = require("wits.handles").unwrap(Stage.waiting("Senior").world:require("brain"))
    for _, state in ipairs(brain.states) do
      for _, edge in ipairs(state.edges) do
        found[name_of(state.name, edge.event, edge.to[1])] = true
      end
    end
    assert.same(wanted, found)
    assert.same({ 22, 6, 0 }, { #EDGES, #brain.states, #brain.edges })
  end)

  for _, state in ipairs { "Patrol", "EatObj" } do
    it("puts a threat before prey, and prey before food, in " .. state, function()
      local hunting, hunted = Stage.in_state(state), Stage.in_state(state)
      for _, stage in ipairs { hunting, hunted } do
        stage:add_food(0, -3)
        stage:put(stage.other, 5, 5)
      end
      hunted:put(hunted.third, 20, -8)
      hunting:think()
      hunted:think()
      assert.took(hunting.me, state, "Attack")
      assert.took(hunted.me, state, "RunAway")
    end)
  end

  it("traces an event that its state has no edge for, and stays put", function()
    local stage, kinds = Stage.in_state("Attack"), {}
    local internals = require("wits.world").internals(stage.world)
    internals.tracer:set("trace", function(record) table.insert(kinds, record.kind) end)
    stage.me:fire("InRunAwayArea", stage.third)
    assert.same({ "ignored" }, kinds)
    assert.in_state(stage.me, "Attack")
  end)

  it("refuses edits that would break it, and changes nothing", function()
    local stage = Stage.in_state("Patrol")
    local brain = stage.world:require("brain")
    assert.error_matches(function() brain:add_transition("Patrol", "Nap", "Idle") end, "Idle")
    assert.error_matches(function() brain:add_transition("Patrol", "Init", "Death") end, "Init")
    assert.error_matches(function() brain:state("Patrol") end, "Patrol")
    stage.me:fire("Init")
    assert.in_state(stage.me, "Stay")
  end)
end)
