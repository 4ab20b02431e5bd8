-- Appends records to an open file, as docs/recording-format.md has them. It stops for good at the
-- first that cannot be written.
local codec = require "wits.codec"
local core = require "wits.core"
local journals = require "wits.journal"
local json = require "wits.recording.json"

local LINE = "%08x %s\n"
local LONGEST_LINES = 128 -- of a `host` and a `progress` record together
local WITH_BYTES = '{"step":%d,"kind":"%s","length":%d}'

---@class wits.RecordWriter
---@field file file*
---@field step integer of the latest record
---@field failure? string why it has stopped
---@field private checksum integer
---@field private size integer
local Writer = { SIGNATURE = "wits recording ", LARGEST = 1 << 30, STEPS_PER_HASH = 60 }
Writer.__index = Writer

---A header's first fields. They decide whether two runs can have the same hashes.
---@return table
function Writer.header()
  return { step = 0, kind = "header", release = core.version, platform = journals.platform }
end

---@param file file*
---@param version integer the oldest that has all the kinds of record to come
---@return wits.RecordWriter
function Writer.new(file, version)
  local self = setmetatable({ file = file, step = 0, checksum = 0, size = 0 }, Writer)
  self:put(Writer.SIGNATURE .. version .. "\n", "")
  return self
end

---@private
---@param bytes integer about to be written
---@return boolean
function Writer:has_room(bytes)
  if self.size + bytes > Writer.LARGEST then
    self.failure = self.failure or ("a recording holds at most %d MB"):format(Writer.LARGEST >> 20)
  end
  return not self.failure
end

---@private
function Writer:put(line, bytes)
  if not self:has_room(#line + #bytes) then return end
  self.size, self.failure = self.size + #line + #bytes, select(2, self.file:write(line, bytes))
end

---@param record { step: integer, kind: string, bytes: string? } one with bytes has nothing else
function Writer:write(record)
  local bytes = record.bytes or ""
  local text = record.bytes and WITH_BYTES:format(record.step, record.kind, #bytes)
    or json.encode(record)
  self.step, self.checksum = record.step, codec.crc32(bytes, codec.crc32(text, self.checksum))
  self:put(LINE:format(self.checksum, text), bytes)
end

---Writes a `host` record, unless the journal is empty, as it is afterwards, and flushes the file.
---@param journal wits.Journal
---@param step integer that its calls come after
---@param reached integer how far the run has got
function Writer:write_journal(journal, step, reached)
  if not self:has_room(#journal + LONGEST_LINES) then return end
  local checksum, size = journal:write(self.file, self.checksum, step, reached)
  if not checksum then
    self.failure = size --[[@as string]]
    return
  end
  self.step, self.checksum, self.size = reached, checksum, self.size + size
end

function Writer:flush() self.failure = self.failure or select(2, self.file:flush()) end

---@param step integer how far the run has got
---@param failure? string why the recording ends before the run does
function Writer:finish(step, failure)
  self:write { step = step, kind = "end", reason = failure }
  local _, reason = self.file:close()
  self.failure = self.failure or reason
end

return Writer
