-- world:find, against a search through every agent.
local wits = require "wits"

describe("world:find", function()
  it("gives the oldest living agent of a name, as agents come and go", function()
    local world = wits.world { seed = 3 }
    local names, living = { "", "a", "a\0b", "a\0c", "守卫" }, {}
    for number = 1, 40 do
      names[#names + 1] = "guard " .. number
    end
    local function oldest(name)
      for _, agent in ipairs(living) do
        if agent.name == name then return agent end
      end
    end
    for _ = 1, 1500 do
      local name = names[world:random(#names)]
      if #living > 0 and world:random() < 0.4 then
        table.remove(living, world:random(#living)):despawn()
      else
        living[#living + 1] = world:spawn { name = name }
      end
      assert.equal(oldest(name), world:find(name))
    end
  end)

  it("passes over an agent whose exits are still running", function()
    local world, found = wits.world(), nil
    local machine = wits.machine("leaver")
    machine:state("here", { exit = function() found = world:find("twin") end })
    local first = world:spawn { name = "twin", brain = machine }
    local second = world:spawn { name = "twin" }
    first:despawn()
    assert.equal(second, found)
  end)
end)
