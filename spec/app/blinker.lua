-- A scene with transitions, a param of each type and a report.
return [[
local wits = require "wits"
local lamp = wits.machine("lamp")
lamp:state("on", { when = { { wits.sense.after(0.1, 0.3), to = "off" } } })
lamp:state("off", { on = { flick = "on" }, reason = function() return "flick" end })
return {
  params = { count = 3, label = "plain", loud = false, gate = { 0, 0 } },
  setup = function(world)
    for i = 1, world.params.count do
      world:spawn { brain = lamp, name = "lamp " .. i, x = i }:wander()
    end
  end,
  report = function(world)
    local params = world.params
    return { count = params.count, label = params.label, loud = params.loud, gate = params.gate[2] }
  end,
}
]]
