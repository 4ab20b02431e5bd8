-- Reads a recording into a log. The file is data: nothing in it is run here.
local InputLog = require "wits.app.timeline.input_log"
local Writer = require "wits.recording.writer"
local codec = require "wits.codec"
local format = require "wits.app.timeline.recording.format"
local lfs = require "lfs"

local LONGEST_SIGNATURE = 40
local BEFORE_START = { file = true, header = true, start = true, host = true, save = true }
local NOT_LOGGED = { header = true, progress = true, ["end"] = true }
local BLANK = {}

---@class wits.Recording
---@field path string
---@field log wits.InputLog another one after the run has taken another course
---@field release string of the wits that made it
---@field platform string
---@field whole boolean false if it breaks off, as after a crash or while it is being written
---@field early_end? string why its recording ended while the game went on
---@field private settings? wits.SceneSettings
---@field private entries wits.Entry[]
---@field private start? integer the position of the "start" entry
---@field private step integer
---@field private earlier? { entries: wits.Entry[], step: integer } the run before a restart
---@field private is_rewound? boolean since the log was made
---@field private position? integer in the file, after the last whole record
---@field private line integer the number of the next
---@field private checksum integer
local Reader = {}
Reader.__index = Reader

---@private
---@return string? why the record cannot come here
function Reader:rewind(record)
  if record.keep > #self.entries then return "it keeps more than there is" end
  if record.keep > 0 and record.keep < (self.start or math.huge) then
    return "it keeps a part of a start"
  end
  if self.start and record.keep == 0 then
    self.earlier = { entries = self.entries, step = self.step }
    self.entries, self.start = {}, nil
  end
  self.is_rewound = true
  for position = #self.entries, record.keep + 1, -1 do
    self.entries[position] = nil
  end
  self.step = record.keep > 0 and self.entries[record.keep].step or 0
end

---@private
---@return boolean
function Reader:is_in_order(record)
  local kind = record.kind
  if self.whole or record.step < self.step or (kind == "header") == (self.settings ~= nil) then
    return false
  end
  if not self.start then return record.step == 0 and BEFORE_START[kind] or false end
  return kind ~= "start" and kind ~= "save" and (kind ~= "host" or self.settings.host ~= nil)
end

---@private
---@return string? why the record cannot come here
function Reader:add(record)
  local kind, settings = record.kind, self.settings
  if kind == "rewind" and settings and not self.whole then return self:rewind(record) end
  if not self:is_in_order(record) then return "it is out of order" end
  self.step, self.whole = record.step, kind == "end"
  self.early_end = self.whole and record.reason or nil
  if kind == "header" then
    self.settings = format.copy_settings(record, {})
    self.release, self.platform = record.release, record.platform
  elseif record.bytes and not self.start then
    settings[kind == "save" and "saved" or "host"] = record.bytes
  elseif not NOT_LOGGED[kind] then
    table.insert(self.entries, record)
    if kind == "start" then self.start = #self.entries end
  end
end

---A record that is unfinished is no fault, as the file may have been cut short or still be growing.
---The position is counted, since Wine's `ftell` goes wrong on a file that grows.
---@private
---@param file file*
---@param size integer the file's
---@return table? record
---@return string? fault
---@return integer? after the position after the record
function Reader:read_record(file, size)
  local line = file:read("L")
  if not line then return nil end
  local is_torn, text = line:byte(-1) ~= 10, line:match("^.*%S")
  if not text then return not is_torn and BLANK or nil, nil, self.position + #line end
  local record, fault = format.record(text:sub(10))
  local length = record and record.length or 0
  local after = self.position + #line + length
  if record and record.length and (is_torn or after > size) then return nil end
  local bytes = length > 0 and file:read(length) or ""
  local checksum = codec.crc32(bytes, codec.crc32(text:sub(10), self.checksum))
  if text:sub(1, 9) ~= ("%08x "):format(checksum) then fault = "its checksum is wrong" end
  if fault or not record then return nil, not is_torn and fault or nil end
  record.bytes, record.length, self.checksum = record.length and bytes, nil, checksum
  return record, nil, after
end

---@private
---@param file file*
---@param size integer
---@return string? why it cannot be played
function Reader:read_records(file, size)
  file:seek("set", self.position)
  while true do
    local record, why, after = self:read_record(file, size)
    if record and record ~= BLANK then why = self:add(record) end
    if why then
      local advice = self.start and " The lines before it would play without the rest." or ""
      return ("is damaged at line %d: %s.%s"):format(self.line, why, advice)
    end
    if not record then return nil end
    self.position, self.line = after, self.line + 1
  end
end

---It stops after the version, as a later one may change all that follows.
---@param file file*
---@return integer? position
---@return string? why it cannot be played
local function check_signature(file)
  local pattern = "^" .. Writer.SIGNATURE .. "(%d+)()"
  local start = file:read(LONGEST_SIGNATURE) or ""
  local mark = start:match("^\u{FEFF}") or ""
  local version, after = start:sub(#mark + 1):match(pattern)
  if start == "" then return nil, "is empty" end
  if version and tonumber(version) > format.VERSION then
    local why = "is a recording of version %s, from a newer wits; this one reads up to version %d"
    return nil, why:format(version, format.VERSION)
  end
  if version ~= "1" and version ~= "2" then return nil, "is not a wits recording" end
  return #mark + after - 1
end

---@private
function Reader:update_log()
  local run = self.start and self or self.earlier --[[@as table]]
  if self.is_rewound or not self.log then self.log = InputLog.new(self.settings) end
  self.is_rewound = not self.start
  for position = #self.log.entries + 1, #run.entries do
    self.log:add(run.entries[position])
  end
  self.log.length = run.step
end

---Reads what has been added to the file since the last time.
---@return string? reason why it cannot be played
function Reader:read_on()
  local function refuse(why) return ("'%s' %s"):format(self.path, why) end
  local attributes = lfs.attributes(self.path)
  if attributes and attributes.mode ~= "file" then
    return refuse(("is a %s, not a file with a recording"):format(attributes.mode))
  end
  local file <close>, why = io.open(self.path, "rb")
  if not (file and attributes) then return "cannot read " .. tostring(why) end
  if not self.position then
    self.position, why = check_signature(file)
  end
  if not why and attributes.size > Writer.LARGEST then
    why = ("is larger than a recording can be, %d MB"):format(Writer.LARGEST >> 20)
  elseif not why and attributes.size < self.position then
    why = "has been replaced"
  end
  why = why or self:read_records(file, attributes.size)
  if why then return refuse(why) end
  if not (self.start or self.earlier) then return refuse("breaks off before its run starts") end
  self:update_log()
end

---@param path string
---@return wits.Recording?
---@return string? reason
return function(path)
  local self = { path = path, entries = {}, step = 0, line = 1, checksum = 0, whole = false }
  local reason = setmetatable(self, Reader):read_on()
  return not reason and self or nil, reason
end
