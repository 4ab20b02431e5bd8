-- version-1.save has to open in every later release, so leave it and the scene in busy/ alone.
-- Before the first release with saves, it was made by:
--   REMAKE_SAMPLE=1 build/wits test spec/save/sample_spec.lua
local file = require "pl.file"
local saves = require "spec.support.saves"
local tables = require "wits.tables"
local wits = require "wits"

local SCENE, SAMPLE = "spec/save/busy", "spec/save/version-1.save"

---The sample holds this account of itself, as plain data.
local function account_of(world)
  local data, account = world.data, { ticks = world:ticks(), agents = {}, worth = {} }
  for position, agent in ipairs(world:agents()) do
    account.agents[position] = {
      tostring(agent),
      agent:states(),
      { agent:position() },
      { agent:velocity() },
      (agent:order()),
      agent:time_in_state(),
      #wits.memories(agent),
    }
  end
  for position, item in ipairs(data.items) do
    account.worth[position] = item:worth()
  end
  account.level = { world:is_wall(10.5, 7.5), data.field:at(3.5, 3.5), world.map.properties.visits }
  account.claimants = #world:claimants "bench"
  return account
end

local function remake()
  local world = wits.load(SCENE)
  world:step(300)
  world.data.account = account_of(world)
  local save = assert(world:save())
  local public = tables.filter(
    saves.sections(save),
    function(section) return not section.name:find "^private" end
  )
  assert(file.write(SAMPLE, saves.join(public, save), true))
end

it("opens a save in format 1, and plays on from it", function()
  if os.getenv "REMAKE_SAMPLE" then remake() end
  local world = wits.load(SCENE, { saved = assert(file.read(SAMPLE, true)) })
  assert.same(world.data.account, account_of(world))
  world:step(60)
  assert.equal(360, world:ticks())
end)
