-- The commands that move along the timeline, and those that save a part of it.
local lfs = require "lfs"
local write_spec = require "wits.app.timeline.write_spec"

local RECORDING, SPEC_FOLDER, SPEC = "wits-%d.wits", "spec", "spec/moment_%d_spec.lua"

local travel = { commands = {} }

---Pauses there.
---@param viewer wits.Viewer
---@param step integer
function travel.go_to(viewer, step)
  viewer:pause(true)
  viewer.dock.open.timeline = true
  if step == viewer.session.status.steps then return end
  viewer.fault = nil
  viewer.session.timeline:jump(step)
end

local function define(name, key, help, perform)
  local command = { name = "timeline." .. name, key = key, help = help }
  function command.perform(viewer) perform(viewer, viewer.session.timeline) end
  table.insert(travel.commands, command)
  return command
end

---@param seconds? number without it, one tick
local function mover(direction, seconds)
  return function(viewer)
    local session = viewer.session
    local steps = seconds and session:ticks_in(seconds) or 1
    travel.go_to(viewer, session.status.steps + direction * steps)
  end
end

local function unused(pattern)
  local number = 1
  while lfs.symlinkattributes(pattern:format(number)) do
    number = number + 1
  end
  return pattern:format(number)
end

---@param viewer wits.Viewer
---@param timeline wits.Timeline
local function resume(viewer, timeline)
  timeline:resume()
  viewer:pause(false)
end

---@param viewer wits.Viewer
---@param timeline wits.Timeline
local function pin(viewer, timeline)
  if timeline.sealed then
    return viewer:notify("to redo a recording, replay it with --scene", true)
  end
  local status = viewer.session.status
  local is_here = timeline.pin and timeline.pin.from == status.steps
  timeline:set_pin(not is_here and status.steps or nil)
  viewer.dock.open.timeline = true
  local news = ("pinned tick %d: each save now redoes the run from there"):format(status.ticks)
  viewer:notify(is_here and "unpinned" or news)
end

---@param viewer wits.Viewer
---@param timeline wits.Timeline
local function record(viewer, timeline)
  local recorder = timeline.recorder
  if timeline.sealed then return viewer:notify("this is a recording already") end
  if recorder and not recorder.failure then
    return viewer:notify("recording to " .. recorder.path)
  end
  local path = unused(RECORDING)
  local started, reason = timeline:start_recording(path)
  if not started then
    return viewer:notify(reason --[[@as string]], true)
  end
  viewer:notify(("recording to %s, from the start of the run"):format(path))
end

local function save(path, source)
  local file, reason = io.open(path, "wb")
  if not file then return reason end
  local _, unwritten = file:write(source)
  local _, unclosed = file:close()
  if unwritten or unclosed then os.remove(path) end
  return unwritten or unclosed
end

---@param viewer wits.Viewer
---@param timeline wits.Timeline
local function specify(viewer, timeline)
  local source, passes = write_spec(timeline, viewer.stage.selected or 0)
  if not source then
    return viewer:notify(passes --[[@as string]], true)
  end
  lfs.mkdir(SPEC_FOLDER)
  local path = unused(SPEC)
  local reason = save(path, source)
  if reason then return viewer:notify(("cannot write %s: %s"):format(path, reason), true) end
  if passes then return viewer:notify("wrote " .. path) end
  viewer:notify(
    ("wrote %s; it fails, as it plays the saved scripts from the start, with no typed Lua"):format(
      path
    ),
    true
  )
end

define("back", "ctrl+left", "A tick back", mover(-1)).repeats = true
define("on", "ctrl+right", "A tick on", mover(1)).repeats = true
define("second_back", "ctrl+up", "A second back", mover(-1, 1)).repeats = true
define("second_on", "ctrl+down", "A second on", mover(1, 1)).repeats = true
define("start", "ctrl+home", "To the start", function(viewer) travel.go_to(viewer, 0) end)
define("end", "ctrl+end", "To now", function(viewer) travel.go_to(viewer, math.maxinteger) end)
define("resume", "ctrl+return", "Go on live from here", resume)
define("pin", "f9", "Pin this tick for redo", pin)
define("record", "ctrl+s", "Save a recording", record)
define("spec", "ctrl+k", "Keep this moment as a spec", specify)

return travel
