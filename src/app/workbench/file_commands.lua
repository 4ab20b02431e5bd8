-- The commands that keep something of the run in a file: a picture, a recording or a spec.
local files = require "wits.os.files"
local lfs = require "lfs"
local log = require "wits.app.cli.log"
local system = require "wits.os.system"
local write_spec = require "wits.app.workbench.write_spec"

local SPEC_FOLDER = "spec"
local AT_ONCE, EACH_FRAME = 0.1, 0.008 -- seconds of work on a spec

---@type wits.Panel
local file_commands = {}

---@param workbench wits.Workbench
local function screenshot(workbench)
  local path = files.unused("wits-", ".png")
  local saved, reason = workbench.screen:save(path)
  if saved then return workbench:notify("saved " .. path) end
  workbench:notify(("cannot write %s: %s"):format(path, reason), true)
end

---@param workbench wits.Workbench
local function record(workbench)
  local timeline = workbench.timeline
  if timeline.read_only then return workbench:notify("this is a recording already") end
  local recorder = timeline.recorder
  if recorder and not recorder.failure then
    return workbench:notify("recording to " .. recorder.path)
  end
  local path = files.unused("wits-", ".wits")
  local _, reason = timeline:start_recording(path, true)
  if reason then return workbench:notify(reason, true) end
  workbench:notify(("recording to %s, from the start of the run"):format(path))
  workbench.ui:state(file_commands).recording = path
end

---This is only logged, because the notice is showing the restart or redo that ended the recording.
---@param workbench wits.Workbench
local function tell_of_ended_recording(workbench)
  local state = workbench.ui:state(file_commands)
  if not state.recording or workbench.timeline.recorder then return end
  local news = state.recording .. " keeps the run as it was; Ctrl+S records its new course"
  state.recording = nil
  workbench:record("news", news)
  log.say(news)
end

---@return string? reason
local function write_file(path, content)
  local _, reason = files.write(path, content)
  return reason and ("cannot write %s: %s"):format(path, reason)
end

---@param workbench wits.Workbench
---@param spec wits.WrittenSpec
---@return boolean written
local function save_spec(workbench, spec)
  local path, reason = files.unused(SPEC_FOLDER .. "/moment_", "_spec.lua"), spec.refusal
  if spec.source then
    lfs.mkdir(SPEC_FOLDER)
    reason = spec.saved and write_file((path:gsub("%.lua$", ".save")), spec.saved)
      or write_file(path, spec.source)
  end
  local remark = spec.failure and "; " .. spec.failure or ""
  workbench:notify(reason or ("wrote " .. path .. remark), (reason or spec.failure) ~= nil)
  return not reason
end

---@param workbench wits.Workbench
---@return { tick: integer, write: fun(seconds: number): wits.WrittenSpec? }[] oldest first
local function pending_specs(workbench)
  local state = workbench.ui:state(file_commands)
  state.specs = state.specs or {}
  return state.specs
end

---@param workbench wits.Workbench
local function start_spec(workbench)
  local tick = workbench.connection.status.ticks
  local write = write_spec(workbench.timeline, workbench.viewport.selected or 0, SPEC_FOLDER)
  local spec = write(AT_ONCE)
  if spec then
    save_spec(workbench, spec)
  else
    table.insert(pending_specs(workbench), { tick = tick, write = write })
    workbench:notify(("trying the spec for tick %d before it is written"):format(tick))
  end
end

function file_commands.update(workbench)
  tell_of_ended_recording(workbench)
  local pending = pending_specs(workbench)
  local spec = pending[1] and pending[1].write(EACH_FRAME)
  if not spec then return end
  table.remove(pending, 1)
  save_spec(workbench, spec)
end

---Finishes the recording and any specs after the window has closed. Another signal drops the specs.
function file_commands.close(workbench)
  local signal = system.signal()
  if not workbench.timeline:stop_recording() then workbench.lost_file = true end
  for _, job in ipairs(pending_specs(workbench)) do
    log.say(("finishing the spec for tick %d; Ctrl-C drops it"):format(job.tick))
    local spec
    while not spec and system.signal() == signal do
      spec = job.write(AT_ONCE)
    end
    spec = spec or { refusal = ("dropped the spec for tick %d"):format(job.tick) }
    if not save_spec(workbench, spec) then workbench.lost_file = true end
  end
end

file_commands.commands = {
  { name = "timeline.record", key = "ctrl+s", help = "Save a recording", perform = record },
  {
    name = "timeline.spec",
    key = "ctrl+k",
    help = "Keep this moment as a spec",
    perform = start_spec,
  },
  { name = "window.screenshot", key = "f12", help = "Save a screenshot", perform = screenshot },
}

return file_commands
