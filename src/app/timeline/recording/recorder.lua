-- Writes a log to a file as it grows. It only ever appends, so whatever ends the process, the file
-- is a recording that plays.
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
---@field private file file*
---@field private written wits.Entry[] as a reader would have them
---@field private step integer how far a reader would get
---@field private checksum integer
---@field private size integer
---@field private progress_due number
local Recorder = {}
Recorder.__index = Recorder

---@private
function Recorder:write(record)
  if self.failure then return end
  local line, checksum = format.line(record, self.checksum)
  self.checksum, self.size, self.step = checksum, self.size + #line, record.step
  if self.size > format.LARGEST then
    self.failure = ("a recording holds at most %d MB"):format(format.LARGEST >> 20)
  end
  self.failure = self.failure or select(2, self.file:write(line))
end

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
  if #written == before and (following and following.step or log.length) >= self.step then
    return
  end
  local step = #written > 0 and written[#written].step or 0
  self:write { step = step, kind = "rewind", keep = #written }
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
    self:write(entries[position])
    if position >= log.start and system.clock() > deadline then break end
  end
  if #written == #entries and log.length > self.step and system.clock() >= self.progress_due then
    self:write { step = log.length, kind = "progress" }
    self.progress_due = system.clock() + PROGRESS_INTERVAL
  end
  self.failure = self.failure or select(2, self.file:flush())
end

---@private
function Recorder:complain()
  local message = "cannot write the recording '%s': %s. It keeps what was written before."
  messages.say(message:format(self.path, self.failure))
end

---The run goes on if the file cannot.
---@param log wits.InputLog
---@param seconds? number that it may take; what is left waits for the next call
function Recorder:follow(log, seconds)
  if self.failure then return end
  self:write_new_entries(log, seconds or TIME_SLICE)
  if self.failure then self:complain() end
end

---@param log wits.InputLog
---@return boolean whole
function Recorder:finish(log)
  self:follow(log, math.huge)
  local had_failed = self.failure
  self:write { step = log.length, kind = "end" }
  local _, reason = self.file:close()
  self.failure = self.failure or reason
  if self.failure and not had_failed then self:complain() end
  return not self.failure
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

  local file, signature = draft.file, format.SIGNATURE .. format.VERSION .. "\n"
  local self = { path = path, file = file, written = {}, checksum = 0, progress_due = 0 }
  self.size, self.failure = #signature, select(2, file:write(signature))
  setmetatable(self, Recorder)
  local header = format.copy_settings(log.settings, format.origin())
  header.step, header.kind = 0, "header"
  self:write(header)
  self:write_new_entries(log, TIME_SLICE)
  reason = self.failure or select(2, draft:publish())
  if reason then return refuse(reason) end
  return self
end

return Recorder
