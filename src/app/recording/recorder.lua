-- Writes a take to a file as it grows. It only ever appends, so whatever ends the process, the file
-- is a recording that plays.
local format = require "wits.app.recording.format"
local lfs = require "lfs"
local log = require "wits.app.log"
local system = require "wits.platform.system"

local PROGRESS_INTERVAL = 0.25 -- seconds between notes of how far a run with no input has got
local MOST_LINKS = 40

---@class wits.Recorder
---@field path string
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

---Where the take has branched from what is written, the file says so and goes on.
---@private
---@param take wits.Take
function Recorder:write_news(take)
  local written, entries = self.written, take.entries
  local before = #written
  while #written > 0 and written[#written] ~= entries[#written] do
    written[#written] = nil
  end
  local following = entries[#written + 1]
  if #written < before or (following and following.step or take.length) < self.step then
    local step = #written > 0 and written[#written].step or 0
    self:write { step = step, kind = "rewind", keep = #written }
    self.progress_due = 0
  end
  for position = #written + 1, #entries do
    written[position] = entries[position]
    self:write(entries[position])
  end
  if take.length > self.step and system.clock() >= self.progress_due then
    self:write { step = take.length, kind = "progress" }
    self.progress_due = system.clock() + PROGRESS_INTERVAL
  end
  self.failure = self.failure or select(2, self.file:flush())
end

---@private
function Recorder:complain()
  local message = "cannot write the recording '%s': %s. It keeps what was written before."
  log.say(message:format(self.path, self.failure))
end

---The run goes on if the file cannot.
---@param take wits.Take
function Recorder:follow(take)
  if self.failure then return end
  self:write_news(take)
  if self.failure then self:complain() end
end

---@param take wits.Take
---@return boolean whole
function Recorder:finish(take)
  self:follow(take)
  local had_failed = self.failure
  self:write { step = take.length, kind = "end" }
  local _, reason = self.file:close()
  self.failure = self.failure or reason
  if self.failure and not had_failed then self:complain() end
  return not self.failure
end

---Renaming over a link would replace the link itself.
local function behind_links(path)
  for _ = 1, MOST_LINKS do
    local target = lfs.symlinkattributes(path, "target")
    if not target then break end
    path = target:find("^/") and target or (path:match("^.*/") or "") .. target
  end
  return path
end

local function unused_name(path)
  local number = 0
  repeat
    number = number + 1
  until not lfs.symlinkattributes(("%s.%d.part"):format(path, number))
  return ("%s.%d.part"):format(path, number)
end

---An existing file gives way only once the new one holds a recording that plays.
---@param path string
---@param take wits.Take
---@return wits.Recorder?
---@return string? reason
function Recorder.open(path, take)
  local function refuse(reason) return nil, ("cannot record to '%s': %s"):format(path, reason) end
  local existing, target = lfs.attributes(path), behind_links(path)
  if existing and not existing.permissions:find("w") then return refuse("it is read-only") end
  local draft = not (existing and existing.mode ~= "file") and unused_name(target)
  local file, reason = io.open(draft or path, "wb")
  if not file then return refuse(tostring(reason):match(".*: (.*)")) end

  local self = { path = path, file = file, written = {}, checksum = 0, size = 0, progress_due = 0 }
  setmetatable(self, Recorder)
  self.failure = select(2, file:write(format.SIGNATURE, format.VERSION, "\n"))
  local header = format.copy_settings(take.settings, format.origin())
  header.step, header.kind = 0, "header"
  self:write(header)
  self:write_news(take)
  self.failure = self.failure or draft and select(2, os.rename(draft, target)) or nil
  if not self.failure then return self end
  file:close()
  if draft then os.remove(draft) end
  return refuse(self.failure)
end

return Recorder
