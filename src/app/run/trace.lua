-- What brains do, written as it happens: JSON Lines for programs, plain lines for people.
local json = require "wits.app.cli.json"
local outputs = require "wits.app.cli.outputs"
local status = require "wits.app.cli.status"
local terminal = require "wits.app.cli.terminal"

local KEYS =
  { "tick", "kind", "agent", "name", "machine", "from", "to", "event", "state", "action", "where" }

---@class wits.Trace
---@field private path? string
---@field private file? file*
---@field private early string[] lines that wait for the file to be opened
---@field private failure? string held back, as `write` is called from inside the run
---@field private transitions? boolean
local Trace = {}
Trace.__index = Trace

---@param path? string for JSON Lines; "-" is standard output
---@param transitions? boolean whether to print each transition
---@return wits.Trace
function Trace.new(path, transitions)
  local self = { path = path, transitions = transitions, early = {} }
  self.file = outputs.is_stdout(path) and io.stdout or nil
  return setmetatable(self, Trace)
end

---Replaces the file. This waits until the scene has loaded, and is known not to read that file.
function Trace:open()
  if self.file or not self.path then return end
  self.file, self.failure = io.open(self.path, "w")
  if self.file then self.failure = select(2, self.file:write(table.concat(self.early))) end
  self.early = {}
  self:flush()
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
    terminal.write(io.stdout, readable(record), "\n")
  end
  if not self.path or self.failure then return end
  local line = json.encode(json.object(record, KEYS)) .. "\n"
  if not self.file then return table.insert(self.early, line) end
  self.failure = select(2, self.file:write(line))
end

function Trace:flush()
  if self.transitions then io.stdout:flush() end
  self.failure = self.failure or self.file and select(2, self.file:flush())
  status.check_written("the trace", not self.failure, self.failure)
end

return Trace
