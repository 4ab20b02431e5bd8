local wits = require "wits"

describe("several faults in one call, with no on_fault to take them,", function()
  local function failing(count, options)
    local world = wits.world(options)
    local machine = wits.machine("m"):state("a", { stay = function() error "boom" end })
    for _ = 1, count do
      world:spawn { brain = machine }
    end
    local _, message = pcall(world.step, world)
    world:step()
    return type(message) == "string" and message:gsub("spec/%S+ ", "") or message
  end

  local function fault(id) return ("boom (agent %d, state 'a', tick 1)"):format(id) end

  it("are raised together", function()
    assert.equal(fault(1), failing(1))
    assert.equal(fault(1) .. "\nand 1 more fault:\n\t" .. fault(2), failing(2))
  end)

  it("are counted, past the first few", function()
    local lines = { fault(1) .. "\nand 99 more faults:", fault(2), fault(3), fault(4), "..." }
    assert.equal(table.concat(lines, "\n\t"), failing(100))
  end)

  it(
    "leave an error object of on_fault's as it is",
    function() assert.equal(1, failing(3, { on_fault = error }).agent.id) end
  )
end)
