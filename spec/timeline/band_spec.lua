local new_folder = require "spec.support.folder"
local Band = require "wits.app.timeline.state_history"
local support = require "spec.timeline.support"

it("the band has every transition, though the agent's history is too short for them", function()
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
  local band = Band.new(session.timeline:take(), 1)
  for _ = 1, 600 do
    band:update(session.timeline)
  end
  assert.same({ 301, 600 }, { #band.stripes, session.status.steps })
  for i, stripe in ipairs(band.stripes) do
    assert.same({ step = 2 * (i - 1), state = i % 2 == 1 and "on" or "off" }, stripe)
  end
end)
