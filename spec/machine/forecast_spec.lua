-- Rules with built-in senses sleep for as long as nothing can change, while plain functions are
-- asked every tick. Two worlds that differ only in that must make the same transitions.
local wits = require "wits"

local TAGS = { "a", "b", "c" }
local SEEDS, TICKS, STATES = 24, 300, 3

local function single(number) return (string.unpack("f", string.pack("f", number))) end

-- Compares as floats do. Rounding is slow, and matters only in a close call.
local function at_most(distance, reach)
  if distance < reach * 0.999 or distance > reach * 1.001 then return distance < reach end
  return single(distance) <= single(reach)
end

local plain = {}

-- Queries are forecast too, so this takes none.
local function scan(self, tag, accepts)
  local nearest, least = nil, math.huge
  for _, other in ipairs(self.world:agents(tag)) do
    local distance = self:distance(other)
    if other ~= self and distance < least and accepts(distance, other) then
      nearest, least = other, distance
    end
  end
  return nearest
end

function plain.near(tag, range)
  local function in_range(distance) return at_most(distance, range) end
  return function(self) return scan(self, tag, in_range) end
end

-- A plain function cannot tell who passed through whom, but one keeps the sense awake.
function plain.touching(tag)
  return wits.sense.any(function() return false end, wits.sense.touching(tag))
end

function plain.after(seconds)
  return function(self) return self:time_in_state() >= seconds - 1e-9 end
end

plain.no, plain.any, plain.all = wits.sense.no, wits.sense.any, wits.sense.all

local querying = setmetatable({}, { __index = plain })

function querying.near(tag, range)
  return function(self) return (self:nearest(tag, range)) end
end

-- Seeded draws, from a world that does nothing else.
local function dice(seed)
  local source = wits.world { seed = seed }
  return function(low, high)
    if type(low) == "table" then return low[source:random(#low)] end
    return low + (high - low) * source:random()
  end
end

local function random_sense(senses, roll, depth)
  local kind = roll { "near", "near", "touching", "after", "no", "any", "all" }
  local tag = roll { "a", "b", "c", "a", "b", "c", false } or nil
  if kind == "after" then return senses.after(roll(0.2, 3)) end
  if kind == "touching" then return senses.touching(tag) end
  if kind == "near" or depth == 2 then return senses.near(tag, roll { 0.5, 2, 5, 9, math.huge }) end
  local first = random_sense(senses, roll, depth + 1)
  if kind == "no" then return senses.no(first) end
  return senses[kind](first, random_sense(senses, roll, depth + 1))
end

-- Things that no forecast can foresee. Each takes an agent, the dice and a way to spawn.
local UPSETS = {
  function(_, _, spawn) spawn() end,
  function(agent) agent:despawn() end,
  function(agent, roll) agent:set { x = agent:get("x") + roll(-15, 15) } end,
  function(agent, roll) agent:add_tag(roll(TAGS)) end,
  function(agent, roll) agent:remove_tag(roll(TAGS)) end,
  function(agent, roll) agent:set { speed = roll { 0, 0.5, 3, 10, 60 } } end,
  function(agent, roll) agent:set { radius = roll(0, 6) } end,
  function(agent, roll) agent:move(roll(-1, 1), roll(-1, 1)) end,
  function(agent, roll) agent:seek(roll(agent.world:agents())) end,
  function(agent, roll) agent:set { avoid = roll { "push", "steer" } } end,
  function(agent, roll) agent:set { vx = roll(-30, 30), acceleration = 20 } end,
}

local function random_machine(senses, roll, log)
  local function enter(self, finding)
    local found = type(finding) == "table" and finding.id or "nobody"
    log[#log + 1] = ("%d: %d %s %s"):format(self.world:ticks(), self.id, self:state(), found)
  end
  local machine = wits.machine("m")
  for state = 1, STATES do
    local rules = {}
    for rule = 1, roll { 1, 1, 2 } do
      rules[rule] = { random_sense(senses, roll, 0), to = "s" .. (state + rule - 1) % STATES + 1 }
    end
    machine:state("s" .. state, { enter = enter, when = rules })
  end
  return machine
end

-- Two regions that each await senses in turn, and may then jump behind the other's back.
local function awaiting_machine(senses, roll, log)
  local machine = wits.machine("m"):state("both", { parallel = true })
  for _, region in ipairs { "left", "right" } do
    local awaited = { random_sense(senses, roll, 0), random_sense(senses, roll, 0) }
    local function run(self)
      for turn = 1, math.huge do
        local finding = self:await(awaited[turn % 2 + 1], roll { 0.5, 2, math.huge })
        local found = type(finding) == "table" and finding.id or tostring(finding)
        log[#log + 1] = ("%d: %d %s %s"):format(self.world:ticks(), self.id, region, found)
        if roll(0, 1) < 0.1 then self:set { y = roll(-15, 15) } end
        if roll { true, false } then self:wait(1) end
      end
    end
    machine:state(region, { parent = "both", run = run })
  end
  return machine
end

local function transitions(senses, seed, make_machine)
  local roll, log = dice(seed), {}
  local machine = (make_machine or random_machine)(senses, roll, log)
  -- Far from the origin, floats are coarse. Where upsets are rare, sleep is long.
  local origin, unrest = roll { 0, 0, 9e5 }, roll { 0.01, 0.05, 0.3 }
  local world = wits.world { bounds = { origin - 15, -15, origin + 15, 15 } }
  local function spawn()
    local x, y, speed = origin + roll(-15, 15), roll(-15, 15), roll { 0, 2, 4 }
    local agent =
      world:spawn { brain = machine, x = x, y = y, speed = speed, tags = { roll(TAGS) } }
    if roll { true, false } then agent:seek(origin, 0) end
  end
  local function upset()
    if roll(0, 1) < unrest then roll(UPSETS)(roll(world:agents()), roll, spawn) end
  end

  -- Upsets come between ticks, and within one from an agent in the middle of the order.
  for count = 1, 12 do
    spawn()
    if count == 6 then world:spawn { brain = wits.machine("imp"):state("a", { stay = upset }) } end
  end
  for _ = 1, TICKS do
    if #world:agents() < 4 then spawn() end
    upset()
    world:step()
  end
  return log
end

local function assert_same_log(expected, actual, note)
  for position = 1, math.max(#expected, #actual) do
    if expected[position] ~= actual[position] then
      assert.equal(expected[position], actual[position], note)
    end
  end
end

describe("coroutines that sleep", function()
  it("go on in the same ticks, with the same findings, as with plain functions", function()
    local total = 0
    for seed = 1, SEEDS do
      local expected = transitions(plain, seed, awaiting_machine)
      assert_same_log(expected, transitions(wits.sense, seed, awaiting_machine), "seed " .. seed)
      total = total + #expected
    end
    assert.is_true(total > 100 * SEEDS)
  end)
end)

describe("rules that sleep", function()
  it("fire on the same ticks, with the same findings, as plain functions", function()
    local total = 0
    for seed = 1, SEEDS do
      local expected = transitions(plain, seed)
      assert_same_log(expected, transitions(wits.sense, seed), "senses, seed " .. seed)
      assert_same_log(expected, transitions(querying, seed), "queries, seed " .. seed)
      total = total + #expected
    end
    assert.is_true(total > 100 * SEEDS)
  end)

  it("wake when a body that is no longer driven is put back within bounds", function()
    local machine = wits.machine("m")
    machine:state("far", { when = { { wits.sense.near(nil, 3), to = "near" } } }):state("near")
    local world = wits.world { bounds = { 0, 0, 10, 10 } }
    local guard = world:spawn { brain = machine, x = 10 }
    local stray = world:spawn { x = 500, driven = true }
    world:step(5)
    stray:set { driven = false }
    world:step()
    assert.equal("near", guard:state())
  end)

  it("wake on the very tick when two agents meet head on at the top speed", function()
    for _, speed in ipairs { 0.7, 3, 50 } do
      local ticks = {}
      for position, senses in ipairs { plain, wits.sense } do
        local machine = wits.machine("m")
        machine:state("far", { when = { { senses.near(nil, 1), to = "near" } } }):state("near")
        local world = wits.world()
        local agent = world:spawn { brain = machine, speed = speed }
        agent:move(1, 0)
        world:spawn({ x = 40, speed = speed }):move(-1, 0)
        world:run(30)
        ticks[position] = agent:history()[1].tick
      end
      assert.equal(ticks[1], ticks[2])
    end
  end)
end)
