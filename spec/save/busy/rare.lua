-- The parts of the format that busy play seldom reaches, for the sample save.
local brains = require "brains"
local wits = require "wits"
local sense, tree = wits.sense, wits.tree

local rare = {}

local function yes() return true end
local function one() return 1 end
local function no_facts() return {} end
local function linger(self) self:wait(100) end
local function fail() error "on purpose" end

local mood, rules = yes, { strict = true }

---A machine that play makes is saved as data. This one has every kind of sense, node and edge.
function rare.make_machine()
  local anything = sense.any(
    sense.near("guard", one, yes),
    sense.sees("guard", 2, one),
    sense.touching "thief",
    sense.all(sense.arrived(), sense.blocked(), sense.aware(0.5), yes),
    sense.held(sense.no(sense.on_terrain "mud"), 2)
  )
  local machine = wits.machine("made", {
    think = 0.1,
    initial = "both",
    perception = { { tag = "thief", range = 3, fov = 2, notice = 1, forget = 4, hearing = 2 } },
    on = { alarm = { to = "startled", guard = yes, action = one } },
  })
  machine:state("both", { parallel = true, enter = yes, exit = yes })
  machine:state("again", { parent = "both", history = "shallow" })
  machine:state("body", { parent = "both", run = linger })
  machine:state("mind", {
    parent = "both",
    when = { { sense.all(anything, sense.after(50, 60)), to = "again" } },
    tree = tree.parallel {
      tree.sequence { tree.invert(tree.condition(sense.no(yes))), tree.action("rest", linger) },
      tree.selector { tree.timeout(90, tree.loop(2, tree.random { tree.wait(one) })) },
      tree.priority { tree.cooldown(1, tree.during(yes, tree.claim("bed", 2, tree.wait(70)))) },
      tree.utility { inertia = 0.5, { score = one, tree.wait(80) } },
      tree.plan {
        goal = { fed = true },
        facts = no_facts,
        { needs = { fed = false }, gives = { fed = true }, cost = 2, tree.wait(60) },
      },
    },
  })
  machine:state("startled", { interrupt = true, on = { calm = wits.back } })
  return machine
end

local faulty = wits.machine "faulty"
faulty:state("broken", { stay = fail, on = { mend = "broken" } })

local ORDERS = {
  move = { 0.6, 0 },
  seek = { { 3, 1 }, { within = 0.5 } },
  follow = { { { 1, 1 }, { 9, 1 }, { 9, 3 } }, { loop = true } },
  flee = { { 0, 0 } },
  wander = {},
  flock = { "guard", 4, { separation = 2 } },
}

---@return table what the scripts' variables hold
function rare.variables() return { mood = mood == one, rules = rules } end

function rare.add(world)
  local function spawn(options)
    options.x, options.y, options.speed = 4.5, 11.5, 1.5
    return world:spawn(options)
  end
  mood, rules, world.params.limits = one, { lax = true }, { most = 9 }
  world.data.made = rare.make_machine()
  spawn { brain = world.data.made, costs = { mud = 1 }, turn_rate = 3, acceleration = 7 }
  local startled =
    spawn { name = "startled", brain = world.data.made, color = "red", solid = false }
  startled:follow { { 1, 1 }, { 2, 1 } }
  startled:face(1.5)
  startled:fire("alarm", { why = "a noise" })
  for order, arguments in pairs(ORDERS) do
    local agent = spawn { driven = order == "seek", visible = order ~= "move" }
    agent[order](agent, table.unpack(arguments))
  end
  startled.timer = startled:fire_after(0.9, "calm", { after = "a while" })
  local evader = spawn {}
  evader:evade(startled)
  evader:face(startled)
  wits.claim(evader, startled)
  spawn({ brain = faulty }):fire_after(0.05, "mend", { 1, 2 })
  world:link({ 4.5, 11.5 }, { 19.5, 0.5 }, { length = 5, terrain = "mud", one_way = true })
  spawn({}):go_to(19.5, 0.5)
  brains.thief:add_transition("sneak", "rest", "run")
end

return rare
