-- version-1.save has to open in every later release, so leave it and the scene in busy/ alone.
-- Before the first release with saves, it was made by:
--   REMAKE_SAMPLE=1 build/wits test spec/save/sample_spec.lua
local Code = require "wits.reload.code"
local file = require "pl.file"
local handles = require "wits.handles"
local saves = require "spec.support.saves"
local tables = require "wits.tables"
local wits = require "wits"

local SCENE, SAMPLE = "spec/save/busy", "spec/save/version-1.save"
local TICKS = 300
local SETTINGS =
  { "speed", "radius", "heading", "turn_rate", "acceleration", "avoid", "driven", "solid", "costs" }

local function load_scene(options)
  options.on_fault = function() end
  return wits.load(SCENE, options)
end

local function account_of_agent(agent)
  local order, target = agent:order()
  local account = {
    name = tostring(agent),
    states = agent:states(),
    history = agent:history(),
    time = agent:time_in_state(),
    position = { agent:position() },
    velocity = { agent:velocity() },
    order = { order, handles.kind(target) and tostring(target) or target },
    is_guard = agent:has_tag "guard",
    memories = wits.memories(agent),
  }
  for _, setting in ipairs(SETTINGS) do
    account[setting] = agent:get(setting)
  end
  for _, memory in ipairs(account.memories) do
    memory.agent = tostring(memory.agent)
  end
  return account
end

---The sample holds this account of itself as plain data, apart from what the core saves.
local function account_of(world)
  local data, account = world.data, { ticks = world:ticks(), agents = {}, worth = {} }
  for position, agent in ipairs(world:agents()) do
    account.agents[position] = account_of_agent(agent)
  end
  for position, item in ipairs(data.items) do
    account.worth[position] = item:worth()
  end
  account.level = { world:is_wall(10.5, 7.5), data.field:at(3.5, 3.5), world.map.properties.visits }
  account.claimants = { #world:claimants "bench", #world:claimants "bed" }
  account.variables = data.rare.variables()
  account.most = world.params.limits.most
  account.thief_edges = #handles.unwrap(data.thief).by_name.sneak.edges
  return account
end

local function remake()
  local world = load_scene { params = { rare_at = TICKS - 20 } }
  world:step(TICKS)
  world.data.account = account_of(world)
  local save = saves.from_another_release(assert(world:save()))
  assert(file.write(SAMPLE, save, true))
end

describe("a save in format 1", function()
  local function load_sample() return load_scene { saved = assert(file.read(SAMPLE, true)) } end
  if os.getenv "REMAKE_SAMPLE" then remake() end

  it("opens whole, and plays on", function()
    local world = load_sample()
    assert.same(world.data.account, account_of(world))
    local startled = assert(world:find "startled")
    assert.equal("startled", startled:state())
    world:step(60)
    assert.equal("follow", (startled:order()), "its timer is due, and its order resumes")
    assert.equal(TICKS + 60, world:ticks())
  end)

  -- If this fails, loading has to turn the tables of the format into those of today's blueprints.
  it("has a machine that play made just as this release would make it", function()
    local data = load_sample().data
    local saved, made = handles.unwrap(data.made), handles.unwrap(data.rare.make_machine())
    for _, part in ipairs { "think", "initial", "perceptions", "edges", "states" } do
      assert.same(made[part], saved[part])
    end
  end)

  it("opens whole under a Lua that compiles the same scripts differently", function()
    local prototype = Code.prototype
    finally(function() Code.prototype = prototype end)
    function Code:prototype(fn)
      local real = prototype(self, fn)
      return tables.merged(real, { fingerprint = real.fingerprint .. "?" })
    end
    local world = load_sample()
    assert.same(world.data.account, account_of(world))
  end)
end)
