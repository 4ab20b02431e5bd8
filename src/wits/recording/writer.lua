-- Appends records to an open file, as docs/recording-format.md has them. It stops for good at the
-- first that cannot be written.
local codec = require "wits.codec"
local core = require "wits.core"
local journals = require "wits.journal"
local json = require "wits.recording.json"

local LINE = "%08x %s\n"
local WITH_BYTES = '{"step":%d,"kind":"%s","length":%d}'
local PROGRESS = '{"step":%d,"kind":"progress"}'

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
function Writer:put(line, bytes)
  self.size = self.size + #line + #bytes
  if self.size > Writer.LARGEST then
    self.failure = self.failure or ("a recording holds at most %d MB"):format(Writer.LARGEST >> 20)
  end
  self.failure = self.failure or select(2, self.file:write(line, bytes))
end

---@private
---@param step integer
---@param text string the record's JSON
---@param bytes string
function Writer:put_record(step, text, bytes)
  self.step, self.checksum = step, codec.crc32(bytes, codec.crc32(text, self.checksum))
  self:put(LINE:format(self.checksum, text), bytes)
end

---@param record { step: integer, kind: string, bytes: string? } one with bytes has nothing else
function Writer:write(record)
  local bytes = record.bytes or ""
  local text = record.bytes and WITH_BYTES:format(record.step, record.kind, #bytes)
    or json.encode(record)
  self:put_record(record.step, text, bytes)
end

---Writes a `host` record, unless the journal is empty, as it is afterwards.
---@param step integer
---@param journal wits.Journal
function Writer:write_journal(step, journal)
  local length = journal:length()
  if length == 0 then return end
  local text = WITH_BYTES:format(step, "host", length)
  self.step, self.checksum = step, journal:checksum(codec.crc32(text, self.checksum))
  self.size = self.size + length
  self:put(LINE:format(self.checksum, text), "")
  self.failure = self.failure or select(2, journal:move_to(self.file))
end

---A game writes this after nearly every step, so it goes round the general encoder.
---@param step integer
function Writer:write_progress(step) self:put_record(step, PROGRESS:format(step), "") end

function Writer:flush() self.failure = self.failure or select(2, self.file:flush()) end

---@param step integer how far the run has got
function Writer:finish(step)
  self:write { step = step, kind = "end" }
  local _, reason = self.file:close()
  self.failure = self.failure or reason
end

return Writer
