-- The commands that keep something of the run in a file: a picture, a recording or a spec.
local files = require "wits.app.files"
local lfs = require "lfs"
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
  local _, reason = timeline:start_recording(path)
  if reason then return viewer:notify(reason, true) end
  viewer:notify(("recording to %s, from the start of the run"):format(path))
end

---@param viewer wits.Viewer
---@param spec wits.WrittenSpec
local function save_spec(viewer, spec)
  if spec.refusal then return viewer:notify(spec.refusal, true) end
  lfs.mkdir(SPEC_FOLDER)
  local path = files.unused(SPEC_FOLDER .. "/moment_", "_spec.lua")
  local _, reason = files.write(path, spec.source)
  if reason then return viewer:notify(("cannot write %s: %s"):format(path, reason), true) end
  if spec.passes then return viewer:notify("wrote " .. path) end
  local why = "it fails, as it plays the saved scripts from the start, with no typed Lua"
  viewer:notify(("wrote %s; %s"):format(path, why), true)
end

---@param viewer wits.Viewer
local function work_on_spec(viewer, seconds)
  local state = viewer.ui:state(keeping)
  local spec = state.writer and state.writer(seconds)
  if not spec then return end
  state.writer = nil
  save_spec(viewer, spec)
end

---@param viewer wits.Viewer
local function start_spec(viewer)
  local state = viewer.ui:state(keeping)
  if not state.writer then
    state.writer = write_spec(viewer.timeline, viewer.stage.selected or 0)
    state.tick = viewer.session.status.ticks
    work_on_spec(viewer, AT_ONCE)
  end
  local news = "trying the spec for tick %d; keep the window open until it is written"
  if state.writer then viewer:notify(news:format(state.tick)) end
end

function keeping.update(viewer) work_on_spec(viewer, EACH_FRAME) end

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
