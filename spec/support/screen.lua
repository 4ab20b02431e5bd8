-- An X server of the specs' own.
local process = require "spec.support.process"

local Screen = {}
Screen.__index = Screen

function Screen.start()
  local line = "exec Xvfb -displayfd 1 -screen 0 1280x800x24 -nolisten tcp -noreset"
  local server = process.start { "sh", "-c", line }
  return setmetatable({ server = server, display = ":" .. server:await("out", "(%d+)\n") }, Screen)
end

function Screen:stop() self.server:stop("TERM") end

--- Runs a program on it, and gives what that prints.
function Screen:run(...)
  local ran = process.run { DISPLAY = self.display, ... }
  assert(ran.status == 0, ran.err)
  return ran.out
end

function Screen:focus()
  self:run(
    "xdotool",
    "search",
    "--sync",
    "--onlyvisible",
    "--name",
    "wits",
    "windowfocus",
    "--sync"
  )
end

return Screen
