-- The latest of what the scripts printed and what the console answered. It is part of the run, so
-- it goes back in time with it.
local sandbox = require "wits.sandbox"

local KEPT, LONGEST = 200, 2000 -- lines, and bytes

---@class wits.LogLine
---@field kind "print"|"command"|"answer"|"error"|"news"|"fault"
---@field text string
---@field tick integer
---@field number? integer counts the run's own lines

local transcript = {}

local lines, count = {}, 0

---Set once there is a world.
---@type wits.World?
transcript.world = nil

---@param kind string
---@param text string
function transcript.add(kind, text)
  local tick = transcript.world and transcript.world:ticks() or 0
  count = count + 1
  lines[count % KEPT] = { kind = kind, text = text:sub(1, LONGEST), tick = tick, number = count }
end

---The scripts' `print`.
function transcript.print(...)
  local words = table.pack(...)
  for i = 1, words.n do
    words[i] = sandbox._G.tostring(words[i])
  end
  local line = table.concat(words, "\t")
  transcript.add("print", line)
  sandbox._G.print(line)
end

---@param known integer how many lines the asker has had
---@return { count: integer, [integer]: wits.LogLine }
function transcript.since(known)
  local fresh = { count = count }
  for number = math.max(known, count - KEPT) + 1, count do
    table.insert(fresh, lines[number % KEPT])
  end
  return fresh
end

return transcript
