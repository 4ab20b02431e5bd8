-- Seeded runs of random spawns, despawns, events, live edits and reloads, made from the spec and
-- from inside callbacks, some with wrong arguments.
local folder = require "spec.support.folder"
local wits = require "wits"

local MAIN = [[
local wits = require "wits"
local m = wits.machine("m", { on = { go = {}, back = {} } })
local function add(name, version, spec)
  spec.enter = function(self) entered(self, name, version) end
  spec.exit = function(self) exited(self, name) end
  m:state(name, spec)
end
local function routine(self) while true do self:wait(0.03) meddle() end end
local tree = wits.tree.sequence { wits.tree.action(routine) }
add("a", %d, { on = { go = "b" }, stay = meddle })
add("b", %d, { on = { go = "a" }, run = routine })
add("c", %d, { parent = "b", tree = tree, when = { { wits.sense.after(0.05), to = "a" } } })
add("stun", %d, { interrupt = true, on = { back = wits.back } })
%s
return {}
]]
local EXTRAS = { "", "add('d', 0, { parent = 'b', on = { go = 'c' } })", "add('e', 0, {})" }
local BROKEN = { "x = = 1", "error 'stop'", "add('f', 0, { parent = 'nowhere' })" }
local STATES = { "a", "b", "c", "d", "e", "stun", "live" }
local WRONG = { 0 / 0, math.huge, "x", {}, print, true, -1 }

local function play(seed)
  local dice = wits.world { seed = seed }
  local function pick(list) return list[dice:random(math.max(#list, 1))] end
  local function source(extra)
    return MAIN:format(dice:random(2), dice:random(2), dice:random(2), dice:random(2), extra)
  end

  local scene, world = folder { ["main.lua"] = source "" }, nil
  local open, entries, unpaired, budget = {}, 0, {}, 0
  local function anyone() return pick(world:agents()) end
  local function machine() return require("wits.world").internals(world).scene.machines[1] end
  local moves = {
    function() world:spawn { brain = "m", state = pick(STATES) } end,
    function() world:spawn { brain = "m" } end,
    function() anyone():despawn() end,
    function() anyone():fire(pick { "go", "back" }, {}) end,
    function() anyone():fire_after(0.04, "go") end,
    function() anyone():switch(pick(STATES)) end,
    function() world:broadcast "go" end,
    function() machine():state "live" end,
    function() machine():remove_state(pick { "c", "d", "e", "live" }) end,
    function() machine():add_transition(pick(STATES), "back", pick(STATES)) end,
    function() world:spawn { x = pick(WRONG), brain = pick(WRONG) } end,
    function() anyone():fire_after(pick(WRONG), pick(WRONG)) end,
    function() world:reload() end,
  }
  local function meddle()
    budget = budget - 1
    if budget >= 0 then pcall(pick(moves)) end
  end
  local function note(agent, state, is_open)
    local key = agent.id .. " " .. state
    if open[key] == is_open then table.insert(unpaired, key) end
    open[key] = is_open
    meddle()
  end
  local globals = { meddle = meddle }
  function globals.entered(agent, state)
    entries = entries + 1
    note(agent, state, true)
  end
  function globals.exited(agent, state) note(agent, state, nil) end
  world = wits.load(scene.path, { globals = globals })

  for _ = 1, 60 do
    budget = 8
    meddle()
    meddle()
    world:step()
    if dice:random(4) == 1 then
      local hash = world:hash()
      scene:write("main.lua", source(pick(BROKEN)))
      assert.is_nil((world:reload()))
      assert.equal(hash, world:hash())
      scene:write("main.lua", source(pick(EXTRAS)))
      assert(world:reload())
    end
  end
  budget = 0
  for _, agent in ipairs(world:agents()) do
    agent:despawn()
  end
  return entries, unpaired, open
end

describe("under random changes", function()
  for seed = 1, 6 do
    it("every enter gets one exit, and a failed reload changes nothing: seed " .. seed, function()
      local entries, unpaired, open = play(seed)
      assert.is_true(entries > 0)
      assert.same({}, unpaired)
      assert.same({}, open)
    end)
  end
end)
