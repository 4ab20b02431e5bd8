-- The commands that keep something of the run in a file: a picture, a recording or a spec.
local files = require "wits.os.files"
local lfs = require "lfs"
local log = require "wits.app.cli.log"
local system = require "wits.os.system"
local write_spec = require "wits.app.timeline.write_spec"

local SPEC_FOLDER = "spec"
local AT_ONCE, EACH_FRAME = 0.1, 0.008 -- seconds of work on a spec

---@type wits.Panel
local keeping = {}

---@param viewer wits.Viewer
local function screenshot(viewer)
  local path = files.unused("wits-", ".png")
  local saved, reason = viewer.screen:save(path)
  if saved then return viewer:notify("saved " .. path) end
  viewer:notify(("cannot write %s: %s"):format(path, reason), true)
end

---@param viewer wits.Viewer
local function record(viewer)
  local timeline = viewer.timeline
  if timeline.sealed then return viewer:notify("this is a recording already") end
  local recorder = timeline.recorder
  if recorder and not recorder.failure then
    return viewer:notify("recording to " .. recorder.path)
  end
  local path = files.unused("wits-", ".wits")
  local _, reason = timeline:start_recording(path, true)
  if reason then return viewer:notify(reason, true) end
  viewer:notify(("recording to %s, from the start of the run"):format(path))
  viewer.ui:state(keeping).recording = path
end

---It goes to the log alone, as the notice tells of the restart or redo that ended it.
---@param viewer wits.Viewer
local function tell_of_ended_recording(viewer)
  local state = viewer.ui:state(keeping)
  if not state.recording or viewer.timeline.recorder then return end
  local news = state.recording .. " keeps the run as it was; Ctrl+S records its new course"
  state.recording = nil
  viewer:record("news", news)
  log.say(news)
end

---@param viewer wits.Viewer
---@param spec wits.WrittenSpec
---@return boolean written
local function save_spec(viewer, spec)
  local path, reason = files.unused(SPEC_FOLDER .. "/moment_", "_spec.lua"), spec.refusal
  if spec.source then
    lfs.mkdir(SPEC_FOLDER)
    reason = select(2, files.write(path, spec.source))
    reason = reason and ("cannot write %s: %s"):format(path, reason)
  end
  local remark = spec.failure and "; " .. spec.failure or ""
  viewer:notify(reason or ("wrote " .. path .. remark), (reason or spec.failure) ~= nil)
  return not reason
end

---@param viewer wits.Viewer
---@return { tick: integer, write: fun(seconds: number): wits.WrittenSpec? }[] oldest first
local function pending_specs(viewer)
  local state = viewer.ui:state(keeping)
  state.specs = state.specs or {}
  return state.specs
end

---@param viewer wits.Viewer
local function start_spec(viewer)
  local tick = viewer.session.status.ticks
  local write = write_spec(viewer.timeline, viewer.stage.selected or 0)
  local spec = write(AT_ONCE)
  if spec then
    save_spec(viewer, spec)
  else
    table.insert(pending_specs(viewer), { tick = tick, write = write })
    viewer:notify(("trying the spec for tick %d before it is written"):format(tick))
  end
end

function keeping.update(viewer)
  tell_of_ended_recording(viewer)
  local pending = pending_specs(viewer)
  local spec = pending[1] and pending[1].write(EACH_FRAME)
  if not spec then return end
  table.remove(pending, 1)
  save_spec(viewer, spec)
end

---What was asked for is finished with the window gone, unless a further signal comes.
function keeping.close(viewer)
  local signal = system.signal()
  if not viewer.timeline:stop_recording() then viewer.lost_file = true end
  for _, job in ipairs(pending_specs(viewer)) do
    log.say(("finishing the spec for tick %d; Ctrl-C drops it"):format(job.tick))
    local spec
    while not spec and system.signal() == signal do
      spec = job.write(AT_ONCE)
    end
    spec = spec or { refusal = ("dropped the spec for tick %d"):format(job.tick) }
    if not save_spec(viewer, spec) then viewer.lost_file = true end
  end
end

keeping.commands = {
  { name = "timeline.record", key = "ctrl+s", help = "Save a recording", perform = record },
  {
    name = "timeline.spec",
    key = "ctrl+k",
    help = "Keep this moment as a spec",
    perform = start_spec,
  },
  { name = "window.screenshot", key = "f12", help = "Save a screenshot", perform = screenshot },
}

return keeping
