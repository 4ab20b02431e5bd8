-- Writes a log to a file as it grows. It only ever appends, so whatever ends the process, the file
-- is a recording that plays.
local Writer = require "wits.recording.writer"
local files = require "wits.os.files"
local format = require "wits.app.timeline.recording.format"
local messages = require "wits.app.cli.log"
local system = require "wits.os.system"

local PROGRESS_INTERVAL = 0.25 -- seconds between notes of how far a run with no input has got
local TIME_SLICE = 0.006 -- seconds of writing at a time, as a long past would hold up the window

---@class wits.Recorder
---@field path string
---@field log wits.InputLog the one that it last followed
---@field failure? string why it has stopped
---@field private writer wits.RecordWriter
---@field private written wits.Entry[] as a reader would have them
---@field private progress_due number
local Recorder = {}
Recorder.__index = Recorder

---Where the log has branched from what is written, the file says so and goes on.
---@private
---@param log wits.InputLog
function Recorder:write_rewind(log)
  local written, entries = self.written, log.entries
  local before = #written
  while #written > 0 and written[#written] ~= entries[#written] do
    written[#written] = nil
  end
  local following = entries[#written + 1]
  if #written == before and (following and following.step or log.length) >= self.writer.step then
    return
  end
  local step = #written > 0 and written[#written].step or 0
  self.writer:write { step = step, kind = "rewind", keep = #written }
  self.progress_due = 0
end

---@private
---@param log wits.InputLog
---@param seconds number after which the rest may wait, once the file has the run's start
function Recorder:write_new_entries(log, seconds)
  local written, entries, deadline = self.written, log.entries, system.clock() + seconds
  self.log = log
  self:write_rewind(log)
  for position = #written + 1, #entries do
    written[position] = entries[position]
    self.writer:write(entries[position])
    if position >= log.start and system.clock() > deadline then break end
  end
  if
    #written == #entries
    and log.length > self.writer.step
    and system.clock() >= self.progress_due
  then
    self.writer:write { step = log.length, kind = "progress" }
    self.progress_due = system.clock() + PROGRESS_INTERVAL
  end
  self.writer:flush()
end

---@private
function Recorder:check()
  if self.failure or not self.writer.failure then return end
  self.failure = self.writer.failure
  local message = "cannot write the recording '%s': %s. It keeps what was written before."
  messages.say(message:format(self.path, self.failure))
end

---The run goes on if the file cannot.
---@param log wits.InputLog
---@param seconds? number that it may take; what is left waits for the next call
function Recorder:follow(log, seconds)
  if self.failure then return end
  self:write_new_entries(log, seconds or TIME_SLICE)
  self:check()
end

---@param log wits.InputLog
---@return boolean whole
function Recorder:finish(log)
  self:follow(log, math.huge)
  self.writer:finish(log.length)
  self:check()
  return not self.failure
end

---@param log wits.InputLog
---@return boolean
local function takes_pointer_away(log)
  for _, entry in ipairs(log.entries) do
    if entry.kind == "pointer" and not entry.x then return true end
  end
  return false
end

---A run that needs nothing of version 2 gets version 1, which older releases open too.
---@param file file*
---@param log wits.InputLog
---@return wits.RecordWriter
local function begin(file, log)
  local settings = log.settings
  local writer = Writer.new(file, (settings.saved or takes_pointer_away(log)) and 2 or 1)
  writer:write(format.copy_settings(settings, Writer.header()))
  if settings.saved then writer:write { step = 0, kind = "save", bytes = settings.saved } end
  return writer
end

---An existing file gives way only once the new one holds a recording that plays.
---@param path string
---@param log wits.InputLog
---@return wits.Recorder?
---@return string? reason
function Recorder.open(path, log)
  local function refuse(reason) return nil, ("cannot record to '%s': %s"):format(path, reason) end
  local draft <close>, reason = files.draft(path)
  if not draft then return refuse(reason) end

  local self = { path = path, written = {}, progress_due = 0 }
  self.writer = begin(draft.file, log)
  setmetatable(self, Recorder)
  self:write_new_entries(log, TIME_SLICE)
  reason = self.writer.failure or select(2, draft:publish())
  if reason then return refuse(reason) end
  return self
end

return Recorder
