-- What `run` and `replay` have in common: driving a session, and what is written at its end.
local arguments = require "wits.app.cli.arguments"
local files = require "wits.os.files"
local json = require "wits.app.cli.json"
local outputs = require "wits.app.cli.outputs"
local process = require "wits.os.process"
local status = require "wits.app.cli.status"
local system = require "wits.os.system"
local windows = require "wits.gfx.window"

local STRETCH = 0.02 -- seconds of headless running between looks at Ctrl-C
-- Bytes. The libraries that find and draw fonts crash, rather than fail, if memory runs out.
local ROOM_TO_DRAW = 24 << 20

local running = {}

function running.declare_results(parser)
  parser
    :option("--screenshot", "Write the last tick as a PNG file.")
    :argname("FILE")
    :convert(arguments.output("--screenshot"))
  parser:flag("--json", "End with one line of JSON: ticks, hash, transitions and report.")
end

function running.need_display()
  if windows.available() then return end
  status.fail(status.USAGE, "there is no display for a window; add --headless to run without one")
end

---Runs to the end, a fault, a signal or a failed write to standard output.
---@param session wits.Session
function running.headless(session)
  while not (session:is_over() or session.faults[1] or system.signal()) do
    session:advance_for(STRETCH)
    if not process.flush(io.stdout) then return end
  end
  system.cancel_interrupt()
end

---@param session wits.Session
---@param prepare? fun(viewer: wits.Viewer)
---@return wits.Viewer
local function show(session, prepare)
  status.need_memory(ROOM_TO_DRAW)
  local Viewer, Stage = require "wits.app.workbench", require "wits.app.workbench.stage"
  local title = require("wits.app.cli.unicode").mend(session.settings.scene) .. " - wits"
  local window <close>, reason = windows.open(title, Stage.WIDTH, Stage.HEIGHT)
  if not window then status.fail(status.FAULT, "cannot open a window: %s", reason) end
  local viewer = Viewer.new(session, window --[[@as wits.Window]])
  if prepare then prepare(viewer) end
  viewer:run()
  system.cancel_interrupt()
  return viewer
end

---@param session wits.Session
---@param prepare? fun(viewer: wits.Viewer)
---@return wits.Viewer viewer whose window has closed, and whose files are finished
function running.in_window(session, prepare)
  local viewer = show(session, prepare)
  viewer:close()
  return viewer
end

---@param path string
---@param session wits.Session
---@param viewer? wits.Viewer
function running.take_screenshot(path, session, viewer)
  status.need_memory(ROOM_TO_DRAW)
  local stage = viewer and viewer.stage or require("wits.app.workbench.stage").new()
  stage.selected = session.faults[1] and session.faults[1].agent or stage.selected
  outputs.check({ ["--screenshot"] = path }, session.inputs) -- the scene may have read more by now
  local draft <close>, reason = files.draft(path)
  if draft then
    local density = viewer and select(3, viewer.screen:size())
    reason = select(2, stage:photograph(session, draft.path or path, density))
      or select(2, draft:publish())
  end
  if reason then status.fail(status.FAULT, "cannot write the screenshot: %s", reason) end
end

---@param result table
function running.print_result(result)
  result.report = json.sorted(result.report)
  local order = { "ticks", "hash", "transitions", "report", "difference" }
  local line = json.encode(json.object(result, order))
  status.check_written("the results", io.stdout:write(line, "\n"))
  status.check_written("the results", io.stdout:flush())
end

---Ctrl-C is how a run with no length ends, but one that it cuts short must not pass for whole.
---@param session wits.Session
---@return integer
function running.status_of_ending(session)
  local signal, closed_pipe = system.signal()
  if signal and not closed_pipe and session.length and not session:is_over() then
    return 128 + signal
  end
  return status.FINE
end

return running
