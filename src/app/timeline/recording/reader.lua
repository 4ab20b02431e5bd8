-- Reads a recording into a log. The file is data: nothing in it is run here.
local InputLog = require "wits.app.timeline.input_log"
local format = require "wits.app.timeline.recording.format"
local lfs = require "lfs"

local LONGEST_SIGNATURE = 40

---@class wits.Recording
---@field log wits.InputLog
---@field release string of the wits that made it
---@field platform string
---@field whole boolean false if it breaks off, as after a crash or on a full disk

---@class wits.RecordingReader
---@field header? table
---@field entries wits.Entry[]
---@field start? integer the position of the "start" entry
---@field step integer
---@field earlier? { entries: wits.Entry[], step: integer } the run before a restart
---@field ended? boolean
local Reader = {}
Reader.__index = Reader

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
  for position = #self.entries, record.keep + 1, -1 do
    self.entries[position] = nil
  end
  self.step = record.keep > 0 and self.entries[record.keep].step or 0
end

---@return string? why the record cannot come here
function Reader:add(record)
  local kind = record.kind
  local before_start = kind == "file" or kind == "header" or kind == "start"
  if kind == "rewind" and self.header and not self.ended then return self:rewind(record) end
  if
    self.ended
    or record.step < self.step
    or (kind == "header") == (self.header ~= nil)
    or kind == "start" and self.start
    or not self.start and (record.step > 0 or not before_start)
  then
    return "it is out of order"
  end
  self.step, self.ended = record.step, kind == "end"
  if kind == "header" then
    self.header = record
  elseif kind ~= "progress" and kind ~= "end" then
    table.insert(self.entries, record)
    if kind == "start" then self.start = #self.entries end
  end
end

---@param file file* after its version
---@return string? why it cannot be played
function Reader:read_lines(file)
  local number, checksum = 0, 0
  while true do
    local line, unreadable = file:read("L")
    if not line then return unreadable and "cannot be read: " .. unreadable end
    local is_torn, text = line:byte(-1) ~= 10, line:match("^.*%S")
    number = number + 1
    if text then
      local record, result = format.record(text, checksum)
      if is_torn and not record then return nil end
      local why = not record and result or self:add(record)
      if why then
        local advice = self.start and " The lines before it would play without the rest." or ""
        return ("is damaged at line %d: %s.%s"):format(number, why, advice)
      end
      checksum = result --[[@as integer]]
    end
  end
end

---Leaves the file after its version, as a later one may change all that follows.
---@param file file*
---@return string? why it cannot be played
local function check_signature(file)
  local pattern = "^" .. format.SIGNATURE .. "(%d+)()"
  local start = file:read(LONGEST_SIGNATURE) or ""
  local mark = start:match("^\u{FEFF}") or ""
  local version, after = start:sub(#mark + 1):match(pattern)
  if start == "" then return "is empty" end
  if version and tonumber(version) > format.VERSION then
    local why = "is a recording of version %s, from a newer wits; this one reads up to version %d"
    return why:format(version, format.VERSION)
  end
  if version ~= "1" then return "is not a wits recording" end
  file:seek("set", #mark + after - 1)
end

---@return wits.Recording
function Reader:recording()
  local header = self.header --[[@as table]]
  local log = InputLog.new(format.copy_settings(header, {}))
  local run = self.start and self or self.earlier --[[@as table]]
  for _, entry in ipairs(run.entries) do
    log:add(entry)
  end
  log.length = run.step
  local whole = self.ended or false
  return { log = log, release = header.release, platform = header.platform, whole = whole }
end

---@param path string
---@return wits.Recording?
---@return string? reason
return function(path)
  local function refuse(why) return nil, ("'%s' %s"):format(path, why) end
  local attributes = lfs.attributes(path)
  if attributes and attributes.mode ~= "file" then
    return refuse(("is a %s, not a file with a recording"):format(attributes.mode))
  end
  local file <close>, reason = io.open(path, "rb")
  if not (file and attributes) then return nil, "cannot read " .. tostring(reason) end
  local self = setmetatable({ entries = {}, step = 0 }, Reader)
  local why = check_signature(file)
  if not why and attributes.size > format.LARGEST then
    why = ("is larger than a recording can be, %d MB"):format(format.LARGEST >> 20)
  end
  why = why or self:read_lines(file)
  if why then return refuse(why) end
  if not (self.start or self.earlier) then return refuse("breaks off before its run starts") end
  return self:recording()
end
