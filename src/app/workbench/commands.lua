-- The commands that belong to no panel: the run's pace, the camera and the window.

local SLOWEST, FASTEST = 1 / 16, 64
local ZOOM_STEP = 1.25

---@type wits.ViewerCommand[]
local commands = {}

---@param perform fun(viewer: wits.Viewer)
---@return wits.ViewerCommand
local function define(name, key, help, perform)
  table.insert(commands, { name = name, key = key, help = help, perform = perform })
  return commands[#commands]
end

local function speeder(factor)
  return function(viewer)
    viewer.pace.speed = math.max(SLOWEST, math.min(viewer.pace.speed * factor, FASTEST))
  end
end

local function zoomer(factor)
  return function(viewer) viewer.stage.camera:zoom(factor) end
end

local function step(viewer)
  viewer:pause(true)
  viewer:advance(1)
end

local function fit(viewer)
  viewer.stage.following = false
  viewer.stage.camera:reset()
end

local function clear(viewer)
  viewer.dock.open = {}
  viewer:select(nil)
end

define(
  "run.pause",
  "f5",
  "Pause or go on",
  function(viewer) viewer:pause(not viewer.pace.paused) end
)
define("run.step", "f6", "One tick", step).repeats = true
define("run.slower", "f7", "Half the speed", speeder(1 / 2))
define("run.faster", "f8", "Twice the speed", speeder(2))
define("run.restart", "ctrl+r", "Start the scene again", function(viewer) viewer:restart() end)

define("camera.closer", "ctrl+=", "Zoom in", zoomer(ZOOM_STEP)).repeats = true
define("camera.farther", "ctrl+-", "Zoom out", zoomer(1 / ZOOM_STEP)).repeats = true
define("camera.reset", "ctrl+0", "Fit the scene", fit)

define(
  "window.fullscreen",
  "f11",
  "Full screen",
  function(viewer) viewer.window:toggle_fullscreen() end
)
define("window.clear", "ctrl+w", "Close the panels", clear)
define("window.quit", "ctrl+q", "Quit", function(viewer) viewer.closing = true end)

---@type wits.Panel
return { commands = commands }
