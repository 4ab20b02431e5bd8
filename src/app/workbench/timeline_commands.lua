-- The commands that move along the timeline.

local SHORTEST_SPAN = 10 -- seconds

local timeline_commands = { commands = {} }

---Pauses there.
---@param workbench wits.Workbench
---@param step integer
---@param count? integer as for `Timeline:jump`
function timeline_commands.go_to(workbench, step, count)
  workbench:pause(true)
  workbench.dock.open.timeline = true
  if step == workbench.connection.status.steps and not count then return end
  workbench.fault = nil
  workbench.timeline:jump(step, count)
end

---@param workbench wits.Workbench
---@return integer steps that the width of the timeline stands for
function timeline_commands.span(workbench)
  local timeline = workbench.timeline
  local shortest = timeline.read_only and 1 or workbench.session:ticks_in(SHORTEST_SPAN)
  return math.max(timeline:log().length, shortest)
end

local function define(name, key, help, perform)
  local command = { name = "timeline." .. name, key = key, help = help }
  function command.perform(workbench) perform(workbench, workbench.timeline) end
  table.insert(timeline_commands.commands, command)
  return command
end

---@param seconds? number without it, one tick
local function mover(direction, seconds)
  return function(workbench)
    local session = workbench.session
    local steps = seconds and session:ticks_in(seconds) or 1
    timeline_commands.go_to(workbench, session.connection.status.steps + direction * steps)
  end
end

---@param workbench wits.Workbench
---@param timeline wits.Timeline
local function resume(workbench, timeline)
  timeline:resume()
  workbench:pause(false)
end

---@param workbench wits.Workbench
---@param timeline wits.Timeline
local function pin(workbench, timeline)
  if timeline.read_only then
    return workbench:notify("to redo a recording, replay it with --scene", true)
  end
  local status = workbench.connection.status
  local is_here = timeline.pin and timeline.pin.from == status.steps
  timeline:set_pin(not is_here and status.steps or nil)
  workbench.dock.open.timeline = true
  local news = ("pinned tick %d: each save now redoes the run from there"):format(status.ticks)
  workbench:notify(is_here and "unpinned" or news)
end

define("back", "ctrl+left", "A tick back", mover(-1)).repeats = true
define("on", "ctrl+right", "A tick on", mover(1)).repeats = true
define("second_back", "ctrl+up", "A second back", mover(-1, 1)).repeats = true
define("second_on", "ctrl+down", "A second on", mover(1, 1)).repeats = true
define(
  "start",
  "ctrl+home",
  "To the start",
  function(workbench) timeline_commands.go_to(workbench, 0) end
)
define(
  "end",
  "ctrl+end",
  "To now",
  function(workbench) timeline_commands.go_to(workbench, math.maxinteger) end
)
define("resume", "ctrl+return", "Go on live from here", resume)
define("pin", "f9", "Pin this tick for redo", pin)

return timeline_commands
