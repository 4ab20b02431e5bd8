-- On every scene: going back to a random tick and running on gives the hash of the straight run.
local dir = require "pl.dir"
local file = require "pl.file"
local new_folder = require "spec.support.folder"
local paths = require "wits.paths"
local read_recording = require "wits.app.timeline.recording.reader"
local Session = require "wits.app.session"
local support = require "spec.timeline.support"
local wits = require "wits"

local KEYS = { "left", "right", "up", "down", "space", "p", "e", "left shift" }
local ROUNDS, JUMPS = 40, 8

-- Each version changes the run's course, through the random stream.
local MAIN = [[
local scene = require "original"
local update = scene.update or function() end
function scene.update(world, dt)
  world.data.drawn = world:random(1000) * %d
  return update(world, dt)
end
return scene
]]

local function save_version(folder, scene, version)
  for _, path in ipairs(dir.getallfiles(scene, "*.lua")) do
    path = paths.normal(path)
    local restarting = ("%%0 local _ = %d"):format(version)
    local text = file.read(path):gsub("enter = function%(self[^)]*%)", restarting)
    folder:write(path == scene .. "/main.lua" and scene .. "/original.lua" or path, text)
  end
  folder:write(scene .. "/main.lua", MAIN:format(version))
end

local function copy_of(scene)
  local folder = new_folder()
  for _, root in ipairs { "assets", scene } do
    for _, path in ipairs(dir.getallfiles(root)) do
      folder:write(path, file.read(path, true))
    end
  end
  save_version(folder, scene, 0)
  return folder
end

local function random_event(world)
  if math.random(4) == 1 then
    local x, y, down = math.random() * 20, math.random() * 20, math.random(2) == 1
    world:set_pointer(x, y, down)
    return { x = x, y = y, down = down }
  end
  local key = KEYS[math.random(#KEYS)]
  local down = not world:key_down(key)
  world[down and "press" or "release"](world, key)
  return { key = key, down = down }
end

-- The straight run is a plain world, which knows nothing of timelines.
local function play(folder, scene, session)
  local world, hashes = wits.load(folder:file(scene), { interactive = true, seed = 7 }), {}
  world:press("space")
  session:advance(0, support.key("space", true))
  for round = 1, ROUNDS do
    if round % 13 == 0 then
      save_version(folder, scene, round)
      assert(world:reload())
      assert(session.timeline:reload())
    end
    local steps = math.random(12)
    session:advance(0, { random_event(world) })
    for _ = 1, steps do
      world:step()
      table.insert(hashes, world:hash())
    end
    while session.connection.status.steps < #hashes do
      session:advance(#hashes - session.connection.status.steps)
    end
  end
  return hashes
end

for _, scene in ipairs(dir.getdirectories("scripts")) do
  it(scene .. " goes back to any tick, and on from there as it went before", function()
    math.randomseed(#scene)
    local folder <close> = copy_of(scene)
    local session <close> = support.open(folder:file(scene), { interactive = true, seed = 7 })
    local timeline = session.timeline
    assert(timeline:start_recording(folder:file("run.wits")))
    local hashes = play(folder, scene, session)
    assert.same({}, session.connection.faults)
    assert.equal(hashes[#hashes], support.hash(session))
    assert.is_true(timeline:stop_recording())

    for _ = 1, support.HAS_SNAPSHOTS and JUMPS or 1 do
      local step = math.random(#hashes - 1)
      timeline:jump(step)
      assert.equal(hashes[step], support.hash(session))
      timeline.player:checkpoint()
      session:advance(math.random(#hashes - step))
      assert.equal(hashes[session.connection.status.steps], support.hash(session))
    end

    local log = assert(read_recording(folder:file("run.wits"))).log
    folder:remove()
    local replay <close> = Session.open(log.settings, nil, log)
    replay.timeline:jump(log.length)
    assert.equal(hashes[#hashes], support.hash(replay))
    assert.same({}, { timeline.player.mismatch, replay.timeline.player.mismatch })
  end)
end
