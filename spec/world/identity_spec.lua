-- An agent is a plain table, so nothing stops a script from overwriting its `id` or `name`.
local refuses = require "spec.support.refuses"
local sandbox = require "wits.sandbox"
local solo = require "spec.support.solo"
local wits = require "wits"

describe("an agent whose id and name were overwritten", function()
  local function disguise(agent)
    agent.id, agent.name = "seven", { "eve" }
    return agent
  end

  it("is still itself in faults and errors, and after its despawn", function()
    local bob, world = solo { { "a", { stay = function() error "boom" end } } }
    disguise(bob)
    assert.error_matches(function() world:step() end, "agent 1 'bob', state 'a'", 1, true)
    assert.equal(bob, world:find("bob"))
    bob:despawn()
    bob.id, bob.name = nil, nil
    refuses("agent 1 'bob' has despawned", function() bob:stop() end)
  end)

  it("keeps its place in the order of pairs", function()
    local world, places, expected, order = wits.world(), {}, {}, {}
    for place = 1, 40 do
      local agent = world:spawn { name = "bob" }
      if place % 3 == 0 then agent:despawn() end
      places[disguise(agent)], expected[place] = place, place
    end
    for _, place in sandbox._G.pairs(places) do
      order[#order + 1] = place
    end
    assert.same(expected, order)
  end)

  it("can be collected once it has despawned", function()
    local world, held = wits.world(), setmetatable({}, { __mode = "v" })
    held[1] = disguise(world:spawn { name = "bob" })
    held[1]:despawn()
    assert.is_nil(world:find("bob"))
    collectgarbage()
    assert.is_nil(held[1])
  end)
end)

it("an agent's world cannot be assigned, nor a name that it was not given", function()
  local agent = wits.world():spawn {}
  refuses("'world' cannot change", function() agent.world = 1 end)
  refuses("'name' is given once", function() agent.name = "bob" end)
end)
