-- The latest of what the scripts printed and what the console answered. It is part of the run, so
-- it goes back in time with it.
local sandbox = require "wits.sandbox"

local KEPT, LONGEST = 200, 2000 -- lines, and bytes

---@class wits.LogLine
---@field kind "print"|"command"|"answer"|"error"|"news"|"fault"
---@field text string
---@field tick integer
---@field number? integer counts the run's own lines

---@class wits.Transcript
---@field world? wits.World whose ticks date the lines
---@field private lines wits.LogLine[] a ring
---@field private count integer
local Transcript = {}
Transcript.__index = Transcript

---@return wits.Transcript
function Transcript.new() return setmetatable({ lines = {}, count = 0 }, Transcript) end

---@param kind string
---@param text string
function Transcript:add(kind, text)
  local tick, number = self.world and self.world:ticks() or 0, self.count + 1
  local line = { kind = kind, text = text:sub(1, LONGEST), tick = tick, number = number }
  self.lines[number % KEPT], self.count = line, number
end

---@return fun(...) print for the scripts, which also adds a line here
function Transcript:printer()
  return function(...)
    local words = table.pack(...)
    for i = 1, words.n do
      words[i] = sandbox._G.tostring(words[i])
    end
    local line = table.concat(words, "\t")
    self:add("print", line)
    sandbox._G.print(line)
  end
end

---@param known integer how many lines the client has had
---@return { count: integer, [integer]: wits.LogLine }
function Transcript:since(known)
  local fresh = { count = self.count }
  for number = math.max(known, self.count - KEPT) + 1, self.count do
    table.insert(fresh, self.lines[number % KEPT])
  end
  return fresh
end

return Transcript
