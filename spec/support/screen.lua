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

--- Gives the keyboard to the window of `program`, once it has one.
function Screen:focus(program)
  program:wait_until(function()
    local search = { "xdotool", "search", "--onlyvisible", "--name", "wits", "windowfocus" }
    search.DISPLAY = self.display
    return process.run(search).status == 0
  end, "a window")
end

return Screen
