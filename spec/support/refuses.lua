-- refuses("unknown key 'sped'", function() world:spawn { sped = 1 } end)
-- Asserts that the function raises, with those words and with a line of its own. Gives the message.
local assert = require "luassert"

return function(words, fn)
  local ok, message = pcall(fn)
  assert(not ok, "it did not raise: " .. words, 2)
  assert(message:find(words, 1, true), ("%q is not in: %s"):format(words, message), 2)
  local own = debug.getinfo(fn, "S")
  local file, line = message:match "^(.-):(%d+): "
  line = tonumber(line) or 0
  local inside = line >= own.linedefined and line <= own.lastlinedefined
  assert(file == own.source:sub(2) and inside, "it points elsewhere: " .. message, 2)
  return message
end
