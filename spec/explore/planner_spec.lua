local Archive = require "wits.app.explore.archive"
local Planner = require "wits.app.explore.planner"

local LINE = { id = "1.1", seed = 1, from = 0, input = "900 e\n" }

local function search_of(agents)
  local archive = Archive.new()
  archive:offer("door\nstate\nshut", LINE, 0)
  archive:offer("door\nstate\nopen", LINE, 300)
  local planner, number = Planner.new(archive, nil, { tick = 1 / 60, agents = agents }), 2
  planner.has_controls = true
  local function plan(count)
    local longest, brief = 0, {}
    for _ = 1, count do
      number = number + 1
      local task = planner:task(number, math.maxinteger)
      longest = math.max(longest, task.stretch or 1)
      if task.brief then brief[task.way[1].to] = true end
    end
    return longest, brief
  end
  return plan, archive
end

describe("the planner of wits explore", function()
  it("plays longer lines once progress stops, and brief ones where it was last made", function()
    local plan = search_of(2)
    assert.same({ 1, {} }, { plan(10) })
    assert.same({ 16, { [300] = true } }, { plan(60) })
  end)

  it("shortens them again as progress goes on", function()
    local plan, archive = search_of(2)
    plan(70)
    for room = 1, 12 do
      archive:offer("door\nstate\n" .. room, LINE, 300 + room)
      plan(1)
    end
    assert.is_true(plan(1) <= 2)
  end)

  it("keeps them short in a crowd", function() assert.same({ 1, {} }, { search_of(500)(70) }) end)
end)
