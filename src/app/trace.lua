-- What brains do, written as it happens: JSON Lines for programs, plain lines for people.
local json = require "wits.app.json"
local status = require "wits.app.status"
local system = require "wits.platform.system"
local unicode = require "wits.app.unicode"

local KEYS =
  { "tick", "kind", "agent", "name", "machine", "from", "to", "event", "state", "action", "where" }

---@class wits.Trace
---@field private path? string
---@field private file? file*
---@field private transitions? boolean
local Trace = {}
Trace.__index = Trace

---@param path? string for JSON Lines; "-" is standard output
---@param transitions? boolean whether to print each transition
---@return wits.Trace
function Trace.new(path, transitions)
  return setmetatable({ path = path, transitions = transitions }, Trace)
end

---@private
function Trace:check(result, reason)
  local _, closed_pipe = system.signal()
  if result or closed_pipe then return result end
  status.fail(status.FAULT, "cannot write the trace: %s", reason)
end

---Opened late, so that a scene that does not load costs nobody an earlier trace.
---@private
---@return file*
function Trace:output()
  self.file = self.file or self.path == "-" and io.stdout or self:check(io.open(self.path, "w"))
  return self.file
end

local function readable(record)
  local who = ("%s #%d"):format(record.name or record.machine, record.agent)
  local line = ("tick %-6d %s: %s -> %s"):format(record.tick, who, record.from, record.to)
  if record.event then line = line .. " (" .. record.event .. ")" end
  return (unicode.mend(line):gsub("%c", " "))
end

---@param record table
function Trace:write(record)
  if self.transitions and record.kind == "transition" then
    io.stdout:write(readable(record), "\n")
  end
  if self.path then self:output():write(json.encode(json.object(record, KEYS)), "\n") end
end

function Trace:flush()
  if self.transitions then io.stdout:flush() end
  if not self.path then return end
  self:check(self:output():flush())
end

return Trace
