-- The commands that move along the timeline.

local travel = { commands = {} }

---Pauses there.
---@param viewer wits.Viewer
---@param step integer
function travel.go_to(viewer, step)
  viewer:pause(true)
  viewer.dock.open.timeline = true
  if step == viewer.session.status.steps then return end
  viewer.fault = nil
  viewer.timeline:jump(step)
end

local function define(name, key, help, perform)
  local command = { name = "timeline." .. name, key = key, help = help }
  function command.perform(viewer) perform(viewer, viewer.timeline) end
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

define("back", "ctrl+left", "A tick back", mover(-1)).repeats = true
define("on", "ctrl+right", "A tick on", mover(1)).repeats = true
define("second_back", "ctrl+up", "A second back", mover(-1, 1)).repeats = true
define("second_on", "ctrl+down", "A second on", mover(1, 1)).repeats = true
define("start", "ctrl+home", "To the start", function(viewer) travel.go_to(viewer, 0) end)
define("end", "ctrl+end", "To now", function(viewer) travel.go_to(viewer, math.maxinteger) end)
define("resume", "ctrl+return", "Go on live from here", resume)
define("pin", "f9", "Pin this tick for redo", pin)

return travel
