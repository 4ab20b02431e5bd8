-- What brains do, written as it happens: JSON Lines for programs, plain lines for people.
local json = require "wits.app.json"
local status = require "wits.app.status"
local terminal = require "wits.app.terminal"

local KEYS =
  { "tick", "kind", "agent", "name", "machine", "from", "to", "event", "state", "action", "where" }

---@class wits.Trace
---@field private path? string
---@field private file? file*
---@field private failure? string held back, as `write` is called from inside the run
---@field private transitions? boolean
local Trace = {}
Trace.__index = Trace

---@param path? string for JSON Lines; "-" is standard output
---@param transitions? boolean whether to print each transition
---@return wits.Trace
function Trace.new(path, transitions)
  return setmetatable({ path = path, transitions = transitions }, Trace)
end

---Opened late, so that a scene that does not load costs nobody an earlier trace.
---@private
---@return file*?
function Trace:output()
  if self.path == "-" then return io.stdout end
  if self.path and not (self.file or self.failure) then
    self.file, self.failure = io.open(self.path, "w")
  end
  return self.file
end

local function readable(record)
  local who = ("%s #%d"):format(record.name or record.machine, record.agent)
  local line = ("tick %-6d %s: %s -> %s"):format(record.tick, who, record.from, record.to)
  if record.event then line = line .. " (" .. record.event .. ")" end
  return terminal.plain(line)
end

---@param record table
function Trace:write(record)
  if self.transitions and record.kind == "transition" then
    io.stdout:write(readable(record), "\n")
  end
  local output = self:output()
  if not output or self.failure then return end
  self.failure = select(2, output:write(json.encode(json.object(record, KEYS)), "\n"))
end

function Trace:flush()
  if self.transitions then io.stdout:flush() end
  local output = self:output()
  self.failure = self.failure or output and select(2, output:flush())
  status.check_written("the trace", not self.failure, self.failure)
end

return Trace
