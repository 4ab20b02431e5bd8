-- Times the crowd game's timeline, and prints JSON. Only the executable has an arena, so
-- timeline_bench.lua runs this through `wits test`.
local Session = require "wits.app.session"
local clock = require("wits.os.system").clock
local dir = require "pl.dir"
local file = require "pl.file"
local new_folder = require "spec.support.folder"

local MINUTE, PLAYED, JUMPS, REDONE = 3600, 6600, 200, 600
local ARROWS = { "left", "up", "right", "down" }

-- A tick at a time as in the window, with a turn every half second.
local function play(session)
  local start = clock()
  for tick = 0, PLAYED - 1 do
    local turn = tick // 30
    session:advance(1, tick % 30 == 0 and {
      { key = ARROWS[(turn - 1) % 4 + 1], down = false },
      { key = ARROWS[turn % 4 + 1], down = true },
    } or nil)
  end
  return clock() - start
end

local function slowest_jump(timeline)
  local slowest = 0
  math.randomseed(1)
  for _ = 1, JUMPS do
    local start = clock()
    timeline:jump(PLAYED - math.random(MINUTE))
    slowest = math.max(slowest, clock() - start)
  end
  timeline:jump(PLAYED)
  return slowest
end

-- Each save changes the course of the game, so there is a difference to find.
local function slowest_redo(session, folder)
  local slowest = 0
  session.timeline:set_pin(PLAYED - REDONE)
  for version = 1, 3 do
    repeat -- the window does this between saves, a little in each frame
    until not session.timeline:prepare(1)
    folder:edit("main.lua", "controls.read(world)", "controls.read(world) world:random()")
    local start = clock()
    assert(
      session.timeline:reload():find("first difference"),
      "save " .. version .. " changed nothing"
    )
    slowest = math.max(slowest, clock() - start)
  end
  return slowest
end

it("times the timeline", function()
  local folder <close> = new_folder()
  for _, path in ipairs(dir.getfiles("scripts/crowd")) do
    folder:write(path:match("[^/]*$"), file.read(path))
  end
  local session <close> = Session.open({ scene = folder.path, path = {}, set = {} }, nil, true)
  local snapshots = session.timeline.player.snapshots
  local result = { playing = play(session), snapshots = snapshots.seconds, bytes = snapshots.bytes }
  result.jump, result.redo = slowest_jump(session.timeline), slowest_redo(session, folder)
  print(require("dkjson").encode(result))
end)
