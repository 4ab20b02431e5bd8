-- How soon an edit to the crowd game takes effect, and what many reloads leave behind.
local dir = require "pl.dir"
local file = require "pl.file"
local harness = require "harness"
local meter = require "meter"
local new_folder = require "spec.support.folder"
local quote = require("pl.utils").quote_arg
local wits = require "wits"

local SAVES, RELOADS = 15, 1000

-- The game, which prints the number of the last save when it first draws with it.
local MAIN = [[
local game = require "game"
local draw, is_shown = game.draw, false
function game.draw(world, g)
  draw(world, g)
  if not is_shown then print(SAVE) end
  is_shown = true
end
return game
]]

local function copy_of_crowd()
  local scene = new_folder()
  for _, path in ipairs(dir.getfiles("scripts/crowd", "*.lua")) do
    scene:write(path:match "[^/]*$", file.read(path))
  end
  scene:write("game.lua", scene:read "main.lua")
  scene:write("main.lua", MAIN)
  local brain = scene:read "brain.lua"
  local function save(number) scene:write("brain.lua", ("SAVE = %d %s"):format(number, brain)) end
  save(0)
  return scene, save
end

local function median(list)
  table.sort(list)
  return list[(#list + 1) // 2]
end

local function save_to_effect()
  local scene <close>, save = copy_of_crowd()
  local command = quote { "xvfb-run", "-a", harness.build .. "/wits", "run", scene.path }
  local window <close> = assert(io.popen(command .. " --seconds 10 2>/dev/null"))
  local function await(number)
    repeat
    until assert(window:read(), "the window closed early") == tostring(number)
  end
  await(0)
  local delays = {}
  for number = 1, SAVES do
    os.execute(("sleep %.3f"):format(0.2 + number / 1000)) -- so that saves fall all over a frame
    local start = meter.wall_clock()
    save(number)
    await(number)
    delays[number] = meter.wall_clock() - start
  end
  return median(delays)
end

local function reload_often()
  local scene <close>, save = copy_of_crowd()
  local world, times, early = wits.load(scene.path), {}, nil
  for number = 1, RELOADS do
    times[number] = 0.0
  end
  local function kilobytes()
    collectgarbage()
    collectgarbage()
    return collectgarbage "count"
  end
  world:run(5)
  for number = 1, RELOADS do
    save(number)
    local start = meter.wall_clock()
    assert(world:reload())
    times[number] = meter.wall_clock() - start
    if number == 10 then early = kilobytes() end
  end
  return median(times), kilobytes() - early
end

return function(report)
  local seconds, growth = reload_often()
  report { work = "world:reload() of the crowd game, median", wits = harness.time(seconds) }
  report {
    work = "Lua memory gained over 1,000 of them",
    wits = ("%.0f KB"):format(growth),
    figure = growth,
    most = 100,
  }
  local delay = save_to_effect()
  report {
    work = "From a save to the window's first draw with it, median (ms)",
    wits = harness.time(delay),
    figure = delay * 1000,
    most = 100,
  }
end
