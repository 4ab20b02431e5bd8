-- Random statecharts, against the W3C's algorithm and against what must hold of any reload.
local chart = require "spec.support.chart"
local handles = require "wits.handles"
local random_chart = require "spec.statechart.random_chart"
local trials = require "spec.support.trials"
local w3c = require "spec.statechart.w3c"
local wits = require "wits"

local CHARTS = trials(100)
local FUEL = 40

local function random_event() return random_chart.EVENTS[math.random(#random_chart.EVENTS)] end

local function agent_is_in(agent, state) return agent:in_state(state.name) end

local function model_is_in(model, state) return model.active[state] end

local function summary(runner) return chart.log(runner) .. " => " .. chart.leaves(runner) end

describe("a random statechart", function()
  it("exits, acts, enters and ends up as the W3C's algorithm says", function()
    local steps_in_parallel = 0
    for seed = 1, CHARTS do
      local states = random_chart.make(seed)
      local model = w3c(states[1], { notes = {}, fuel = FUEL, is_in = model_is_in })
      local agent = wits.world {}:spawn {
        brain = random_chart.machine(states),
        data = { notes = {}, fuel = FUEL, is_in = agent_is_in },
      }
      for step = 1, 20 do
        local expected, got = summary(model), summary(agent)
        if got ~= expected then assert.equal(expected, got, ("%d, step %d"):format(seed, step)) end
        if agent:states()[2] then steps_in_parallel = steps_in_parallel + 1 end
        local event = random_event()
        model.fuel, agent.fuel = FUEL + step, FUEL + step
        model:fire(event)
        model:settle()
        agent:fire(event)
      end
    end
    assert.is_true(steps_in_parallel > CHARTS)
  end)

  -- Counts what has begun and not yet ended, which may never be more than one of each.
  local function begin(agent, what)
    assert(not agent.open[what], what .. " began twice")
    agent.open[what] = true
    local function finish() agent.open[what] = assert(agent.open[what], what) and nil end
    return setmetatable({}, { __close = finish, __call = finish })
  end

  local function lasting(what)
    return function(self)
      local _ <close> = begin(self, what)
      self:await("a", 0.2)
    end
  end

  local function instrument(name, spec)
    if spec.history then return end
    spec.interrupt = not spec.parent and math.random(2) == 1
    if math.random(4) == 1 then spec.on.d = { to = wits.back } end
    if math.random(2) == 1 then spec.run = lasting(name .. "'s run") end
    if math.random(2) == 1 then
      spec.tree = wits.tree.cooldown(0.1, wits.tree.action(lasting(name .. "'s action")))
    end
    spec.enter = function(self) self.ends[name] = begin(self, name) end
    spec.exit = function(self) self.ends[name]() end
    spec.when = { { wits.sense.held(chart.flag("open"), math.random()), to = name } }
  end

  local function check_configuration(agent, machine)
    local states, children, active = handles.unwrap(machine).states, {}, {}
    for _, state in ipairs(states) do
      local parent = state.parent or machine
      if not state.history then children[parent] = (children[parent] or 0) + 1 end
      if agent:in_state(state.name) then
        active[parent] = (active[parent] or 0) + 1
        assert(agent.open[state.name], state.name .. " is active, but was not entered")
        assert(not state.parent or agent:in_state(state.parent), state.name .. " has no parent")
      end
    end
    assert(active[machine] == 1, "not one top-level state")
    for _, state in ipairs(states) do
      local count = agent:in_state(state.name) and children[state.name]
      assert(not count or active[state.name] == (state.parallel and count or 1), state.name)
    end
  end

  it("can be swapped for any other, and every start still gets exactly one end", function()
    for seed = 1, CHARTS // 3 do
      local world = wits.world { tick = chart.TICK }
      local machine = random_chart.machine(random_chart.make(seed), instrument)
      local data = { notes = {}, fuel = 0, is_in = agent_is_in, open = {}, ends = {} }
      local agent = world:spawn { brain = machine, data = data }
      for round = 1, 8 do
        for _ = 1, 5 do
          agent:fire(random_event(), {})
          world:step()
          check_configuration(agent, machine)
        end
        local states = random_chart.make(seed + round // 2 * CHARTS)
        math.randomseed(seed, round)
        local change = { machine = handles.unwrap(random_chart.machine(states, instrument)) }
        change.restart = { ["s" .. math.random(5)] = true }
        local machines = require("wits.world").internals(world).machines
        assert.is_nil(
          (select(2, machines:reload({ [handles.unwrap(machine)] = change }, rawequal)))
        )
        machine = change.machine.handle
        check_configuration(agent, machine)
      end
      agent:despawn()
      assert.same({}, agent.open)
    end
  end)
end)
