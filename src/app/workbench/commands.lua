-- The commands that belong to no panel: the run's pace, the camera and the window.

local SLOWEST, FASTEST = 1 / 16, 64
local ZOOM_STEP = 1.25

---@type wits.WorkbenchCommand[]
local commands = {}

---@param perform fun(workbench: wits.Workbench)
---@return wits.WorkbenchCommand
local function define(name, key, help, perform)
  table.insert(commands, { name = name, key = key, help = help, perform = perform })
  return commands[#commands]
end

local function speeder(factor)
  return function(workbench)
    workbench.pace.speed = math.max(SLOWEST, math.min(workbench.pace.speed * factor, FASTEST))
  end
end

local function zoomer(factor)
  return function(workbench) workbench.viewport.camera:zoom(factor) end
end

local function step(workbench)
  workbench:pause(true)
  workbench:advance(1)
end

local function fit(workbench)
  workbench.viewport.following = false
  workbench.viewport.camera:reset()
end

local function clear(workbench)
  workbench.dock.open = {}
  workbench:select(nil)
end

define(
  "run.pause",
  "f5",
  "Pause or go on",
  function(workbench) workbench:pause(not workbench.pace.paused) end
)
define("run.step", "f6", "One tick", step).repeats = true
define("run.slower", "f7", "Half the speed", speeder(1 / 2))
define("run.faster", "f8", "Twice the speed", speeder(2))
define(
  "run.restart",
  "ctrl+r",
  "Start the scene again",
  function(workbench) workbench:restart() end
)

define("camera.closer", "ctrl+=", "Zoom in", zoomer(ZOOM_STEP)).repeats = true
define("camera.farther", "ctrl+-", "Zoom out", zoomer(1 / ZOOM_STEP)).repeats = true
define("camera.reset", "ctrl+0", "Fit the scene", fit)

define(
  "window.fullscreen",
  "f11",
  "Full screen",
  function(workbench) workbench.window:toggle_fullscreen() end
)
define("window.clear", "ctrl+w", "Close the panels", clear)
define("window.quit", "ctrl+q", "Quit", function(workbench) workbench.closing = true end)

---@type wits.Panel
return { commands = commands }
