-- The busy world of refusals_spec.c, and what must hold once there is memory again.
local program, ration, in_a_row = ...
local build = program:gsub("spec/c/[^/]*$", "")
package.path = ("%slua/?.lua;%slua/?/init.lua"):format(build, build)
package.cpath = build .. "lua/?.so"

local wits = require "wits"
local worlds = require "wits.world"
local sense, tree = wits.sense, wits.tree

local PAYLOAD = {}
local ROUTE = { { 0, 0 }, { 3, 0 } }
local function anyone() return true end

local function shout(self)
  self.world:broadcast("noise", PAYLOAD, "guard")
  self.world:noise(0, 0, 5)
  wits.pick(self, { tag = "guard", filter = anyone })
  wits.pick(self, { range = 2 })
  self.world:tell(wits.memories(self)[1] or ROUTE[1], "guard")
end

local function listen(self)
  wits.claim(self, "ear", 2)
  self:fire_after(0.02, "noise", PAYLOAD)
  self:await(sense.near("guard", 9, anyone))
  self:wait(0.02)
  return "noise", PAYLOAD
end

local PLAN = tree.priority {
  tree.sequence {
    tree.condition(sense.all(sense.sees("guard", 9), sense.aware(0, anyone))),
    tree.action(listen),
  },
  tree.plan {
    goal = { heard = true },
    facts = function() return PAYLOAD end,
    { gives = { heard = true }, tree.claim("voice", tree.action(shout)) },
  },
}

local function guard()
  return wits
    .machine("guard", { perception = { tag = "guard" }, on = { stun = "stunned", noise = {} } })
    :state("awake", { parallel = true })
    :state("legs", { parent = "awake" })
    :state("before", { parent = "legs", history = "deep" })
    :state("walk", {
      parent = "legs",
      enter = function(self) self:follow(ROUTE) end,
      run = listen,
      on = { noise = "hunt" },
    })
    :state(
      "hunt",
      { parent = "legs", enter = shout, when = { { sense.after(0.03), to = "before" } } }
    )
    :state("head", { parent = "awake", tree = PLAN })
    :state("stunned", { interrupt = true, when = { { sense.near("guard"), to = wits.back } } })
end

local function play(world, machine)
  local first = world:spawn { brain = machine, name = "first", tags = { "guard" } }
  local second =
    world:spawn { brain = machine, tags = { "guard", "second" }, x = 1, avoid = "push" }
  world:step(2)
  first:fire("stun", PAYLOAD)
  machine:add_transition("hunt", "stun", "walk")
  world:step(3)
  second:despawn()
  world:step()
end

local function holds_only_callbacks(world)
  for _, value in pairs(worlds.internals(world).core.values) do
    local is_part_of_tree = value == "voice" or type(value) == "table" and value[1] == "heard"
    if value and type(value) ~= "function" and not is_part_of_tree then return false end
  end
  return true
end

local function recover(world, machine)
  local internals = worlds.internals(world)
  assert(not internals.core.busy(), "it is still in a callback")
  internals.on_fault = function(fault) error(fault.message, 0) end
  local _, fault = internals.machines:reload({}, rawequal)
  assert(not fault, fault)
  for _, agent in ipairs(world:agents()) do
    assert(not internals.core.view_mind(agent).faulted, "a reload did not resume an agent")
  end
  world:spawn { brain = machine }
  machine:state("late")
  for _, agent in ipairs(world:agents()) do
    agent:switch("late")
    assert(agent:state() == "late", "an edit did not reach an agent")
  end
  world:step(3)
  for _, agent in ipairs(world:agents()) do
    agent:despawn()
  end
  internals.machines:reload({}, rawequal)
  assert(holds_only_callbacks(world), "it holds a payload or a coroutine")
end

-- Says whether the play got as far as the refusal.
local function refuse_after(grants)
  -- The collection after a refusal runs no finalizers, so old worlds would pile up and slow it.
  collectgarbage()
  local machine, world = guard(), wits.world { on_fault = function() end }
  ration(grants, in_a_row)
  local fine, problem = pcall(play, world, machine)
  local reached = ration(0, 0) < in_a_row
  assert(fine or problem:find "not enough memory", problem)
  recover(world, machine)
  return reached
end

local grants = 0
repeat
  local fine, reached = pcall(refuse_after, grants)
  assert(fine, ("refused after %d allocations: %s"):format(grants, reached))
  grants = grants + 1
until not reached
assert(grants > 100, "the play is not busy")

grants = 0
repeat
  ration(grants, in_a_row)
  local made, problem = pcall(wits.world)
  local reached = ration(0, 0) < in_a_row
  assert(made or problem:find "not enough memory", problem)
  grants = grants + 1
until not reached
