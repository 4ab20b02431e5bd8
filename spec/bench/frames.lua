-- Times whole frames of a real window, each with one tick of 10,000 guards, and prints JSON.
-- It needs the executable's own modules, so `wits test` runs it.
local Session = require "wits.app.session"
local Workbench = require "wits.app.workbench"
local json = require "dkjson"
local system = require "wits.os.system"
local windows = require "wits.gfx.window"

local FRAMES, WARM_UP = 300, 30

-- stylua: ignore
local EVERYTHING = {
  "panel.inspector", "panel.diagram", "panel.console", "panel.cost",
  "view.senses", "view.targets", "view.trails", "view.states",
}

local function seconds_a_frame(window, commands)
  local set = { guards = "10000", style = "senses" }
  local settings = { scene = "spec/bench/guards_scene.lua", set = set, interactive = true }
  local session <close> = Session.open(settings, nil, true)
  local workbench, start = Workbench.new(session, window), nil
  function workbench.pace.due() return 1 end
  for _, command in ipairs(commands) do
    workbench:perform(command)
    workbench:select(5000)
  end
  for frame = 1, WARM_UP + FRAMES do
    if frame == WARM_UP + 1 then start = system.clock() end
    workbench:frame()
  end
  assert(
    session.connection.status.ticks == WARM_UP + FRAMES
      and session.connection.status.agents >= 10000
  )
  return (system.clock() - start) / FRAMES
end

it("draws", function()
  local window <close> = assert(windows.open("wits", 1280, 800))
  print(
    json.encode { bare = seconds_a_frame(window, {}), open = seconds_a_frame(window, EVERYTHING) }
  )
end)
