-- Names and tags that nothing uses are freed, and their numbers given to others.
local wits = require "wits"
local worlds = require "wits.world"

local sense = wits.sense
local PAST_THE_LIMIT = 66000

-- Makes the world free what it can, and hand every free number out again.
local function churn(world)
  world.data.round = (world.data.round or 0) + 1
  for n = 1, 3000 do
    local text = ("passing %d %d"):format(world.data.round, n)
    world:broadcast(text, nil, text)
  end
end

local function spawn_running(world, run)
  return world:spawn { brain = wits.machine("runner"):state("on", { run = run }) }
end

describe("the limit on names does not count", function()
  it("events that were awaited, within one tick or over many", function()
    local world, answers = wits.world(), 0
    local asker = spawn_running(world, function(self)
      for n = 1, PAST_THE_LIMIT do
        self.question = "question " .. n
        answers = answers + self:await(self.question)
      end
    end)
    for n = 1, PAST_THE_LIMIT do
      if n % 2 == 0 then asker:fire(asker.question, 1) end
      if n % 2 == 1 then asker:fire_after(0, asker.question, 1) end
      if n % 2 == 1 then world:step() end
    end
    assert.equal(PAST_THE_LIMIT, answers)
  end)

  it("events that were broadcast to nobody, even from one callback", function()
    local world = wits.world { limits = { seconds = 60 } }
    local crier = spawn_running(world, function(self)
      for n = 1, PAST_THE_LIMIT do
        world:broadcast("news " .. n, nil, "nobody")
      end
      self.done = true
    end)
    assert.is_true(crier.done)
  end)

  it("the states of machines that no agent has any more", function()
    local world = wits.world()
    for number = 1, 70 do
      local brain = wits.machine("brain")
      for n = 1, 10 do
        local on = {}
        for event = 1, 100 do
          on[("%d %d %d"):format(number, n, event)] = {}
        end
        brain:state(number .. "/" .. n, { on = on })
      end
      local agent = world:spawn { brain = brain }
      assert.equal(number .. "/1", agent:state())
      agent:despawn()
    end
  end)

  it("events of agents that are gone, however near to it they came", function()
    local world = wits.world()
    local waiter = wits.machine("waiter")
    waiter:state("on", { run = function(self) self:await("for " .. self.id) end })
    for _ = 1, 65500 do
      world:spawn { brain = waiter }
    end
    for _, agent in ipairs(world:agents()) do
      agent:despawn()
    end
    local large = wits.machine("large")
    for n = 1, 500 do
      large:state("state " .. n)
    end
    assert.equal("state 1", world:spawn({ brain = large }):state())
  end)
end)

describe("no memory is left behind by", function()
  it("events that waited for faulted agents who are gone", function()
    local world, payloads = wits.world(), setmetatable({}, { __mode = "k" })
    local brain = wits.machine("broken"):state("on", { on = { poke = {} }, stay = error })
    for _ = 1, 300 do
      local agent, payload = world:spawn { brain = brain }, {}
      assert.has_error(function() world:step() end)
      payloads[payload] = true
      agent:fire("poke", payload)
      agent:despawn()
    end
    collectgarbage()
    local held = 0
    for _ in pairs(payloads) do
      held = held + 1
    end
    assert.is_true(held < 30)
  end)

  it("tags that come and go", function()
    local world = wits.world()
    local agent = world:spawn {}
    local function kilobytes_after(first, last)
      for n = first, last do
        agent:add_tag("worn " .. n)
        agent:remove_tag("worn " .. n)
        agent:nearest("sought " .. n, 5)
      end
      collectgarbage()
      return collectgarbage("count")
    end
    local early = kilobytes_after(1, 5000)
    assert.is_true(kilobytes_after(5001, 25000) < early + 500)
  end)
end)

describe("while other names are freed,", function()
  it("an awaited event, a timer and an awaited sense keep theirs", function()
    local world = wits.world()
    local agent = spawn_running(world, function(self)
      self.heard = self:await("bell")
      self:await("later", 0)
      self:wait(0.5)
      self.timed = self:await("later")
      self.found = self:await(sense.near("rare", 5))
    end)
    churn(world)
    agent:fire("bell", "ding")
    agent:fire_after(1, "later", "dong")
    world:run(0.2)
    churn(world)
    world:run(1)
    churn(world)
    local rare = world:spawn { tags = { "rare" } }
    world:step()
    assert.same({ "ding", "dong" }, { agent.heard, agent.timed })
    assert.equal(rare, agent.found)
  end)

  it("a trace names the event that is being delivered", function()
    local world, traced = wits.world(), {}
    local agent = spawn_running(world, function(self)
      self:await("first")
      churn(world)
    end)
    worlds
      .internals(world).tracer
      :set("spec", function(record) traced[#traced + 1] = record.event end)
    agent:fire("first")
    assert.same({ "first" }, traced)
  end)

  it("history keeps a state and an event that were edited away", function()
    local world, brain = wits.world(), wits.machine("brain")
    brain:state("old", { on = { leave = "new" } }):state("new")
    local agent = world:spawn { brain = brain }
    agent:fire("leave")
    brain:remove_state("old")
    churn(world)
    local history = agent:history()
    assert.same({ tick = 0, from = "old", to = "new", event = "leave" }, history[#history])
  end)

  it("a flock keeps a tag that nobody carries yet, under an interrupt too", function()
    local function hash_of(meanwhile)
      local world, brain = wits.world(), wits.machine("bird")
      brain:state("fly", { on = { hawk = "hide" } })
      brain:state("hide", { interrupt = true, on = { clear = wits.back } })
      local bird = world:spawn { brain = brain }
      bird:flock("geese", 9)
      meanwhile(world)
      bird:fire("hawk")
      meanwhile(world)
      bird:fire("clear")
      world:spawn { tags = { "geese" }, y = 4 }
      world:run(1)
      assert.is_true(select(2, bird:position()) > 0.1)
      world.data.round = nil
      return world:hash()
    end
    assert.equal(hash_of(function() end), hash_of(churn))
  end)

  it("a query that found nobody does not answer for the tag that gets its number", function()
    local world = wits.world()
    local seeker = world:spawn {}
    assert.is_nil(seeker:nearest("ghost", 5))
    churn(world)
    for n = 1, 1500 do
      world:spawn { tags = { "kind " .. n }, x = 1 }
    end
    assert.is_nil(seeker:nearest("ghost", 5))
    for n = 1, 1500 do
      assert(seeker:nearest("kind " .. n, 5):has_tag("kind " .. n))
    end
  end)
end)
