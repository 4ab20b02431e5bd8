local new_folder = require "spec.support.folder"
local StateHistory = require "wits.app.timeline.state_history"
local support = require "spec.timeline.support"

it("a state history has every transition, even those that the agent has forgotten", function()
  local folder <close> = new_folder {
    ["main.lua"] = [[
        local wits = require "wits"
        local lamp = wits.machine("lamp")
        lamp:state("on", { when = { { wits.sense.after(2 / 60), to = "off" } } })
        lamp:state("off", { when = { { wits.sense.after(2 / 60), to = "on" } } })
        return { setup = function(world) world:spawn { brain = lamp } end }]],
  }
  local session <close> = support.open(folder.path)
  session:advance(600)
  local history = StateHistory.new(session.timeline:log(), 1)
  for _ = 1, 600 do
    history:update(session.timeline)
  end
  assert.same({ 301, 600 }, { #history.spans, session.connection.status.steps })
  for i, span in ipairs(history.spans) do
    assert.same({ step = 2 * (i - 1), state = i % 2 == 1 and "on" or "off" }, span)
  end
end)
