-- What the user can ask of the viewer, by name. keys.lua points at the names.
local lfs = require "lfs"

local SLOWEST, FASTEST = 1 / 16, 64
local ZOOM_STEP = 1.25
local SCREENSHOT = "wits-%d.png"

---@type table<string, { help: string, perform: fun(viewer: wits.Viewer) }>
local commands = {}

---@param perform fun(viewer: wits.Viewer)
local function define(name, help, perform) commands[name] = { help = help, perform = perform } end

local function toggler(layer)
  return function(viewer) viewer.stage.shown[layer] = not viewer.stage.shown[layer] end
end

define("view.help", "Show or hide these keys", function(viewer) viewer.help = not viewer.help end)
define("view.labels", "Show or hide labels", toggler("labels"))
define("view.routes", "Show or hide routes and paths", toggler("routes"))
define("view.grid", "Show or hide the grid", toggler("grid"))

define("run.pause", "Pause or go on", function(viewer) viewer:pause(not viewer.pace.paused) end)

define("run.step", "One tick", function(viewer)
  viewer:pause(true)
  viewer:advance(1)
end)

define(
  "run.slower",
  "Half the speed",
  function(viewer) viewer.pace.speed = math.max(viewer.pace.speed / 2, SLOWEST) end
)

define(
  "run.faster",
  "Twice the speed",
  function(viewer) viewer.pace.speed = math.min(viewer.pace.speed * 2, FASTEST) end
)

define("run.restart", "Start the scene again", function(viewer) viewer:restart() end)

define("camera.closer", "Zoom in", function(viewer) viewer.stage.camera:zoom(ZOOM_STEP) end)
define("camera.farther", "Zoom out", function(viewer) viewer.stage.camera:zoom(1 / ZOOM_STEP) end)
define("camera.reset", "Fit the scene", function(viewer) viewer.stage.camera:reset() end)

define("window.fullscreen", "Full screen", function(viewer) viewer.window:toggle_fullscreen() end)

define("window.screenshot", "Save a screenshot", function(viewer)
  local number = 1
  while lfs.symlinkattributes(SCREENSHOT:format(number)) do
    number = number + 1
  end
  local path = SCREENSHOT:format(number)
  local saved, reason = viewer.screen:save(path)
  viewer:notify(saved and "saved " .. path or ("cannot write %s: %s"):format(path, reason))
end)

define("window.quit", "Quit", function(viewer) viewer.closing = true end)

return commands
