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

local runner = {}

function runner.declare_results(parser)
  parser
    :option("--screenshot", "Write the last tick as a PNG file.")
    :argname("FILE")
    :convert(arguments.output("--screenshot"))
  parser:flag("--json", "End with one line of JSON: ticks, hash, transitions and report.")
end

function runner.need_display()
  if windows.available() then return end
  status.fail(status.USAGE, "there is no display for a window; add --headless to run without one")
end

---Runs to the end, a fault, a signal or a failed write to standard output.
---@param session wits.Session
function runner.headless(session)
  while not (session:is_over() or session.connection.faults[1] or system.signal()) do
    session:advance_for(STRETCH)
    if not process.flush(io.stdout) then return end
  end
  system.cancel_interrupt()
end

---@param session wits.Session
---@param prepare? fun(workbench: wits.Workbench)
---@return wits.Workbench
local function show(session, prepare)
  status.need_memory(ROOM_TO_DRAW)
  local Workbench, Viewport = require "wits.app.workbench", require "wits.app.workbench.viewport"
  local name = require("wits.app.cli.locations").name_of(session.connection.settings.scene)
  local title = require("wits.app.cli.unicode").mend(name) .. " - wits"
  local window <close>, reason = windows.open(title, Viewport.WIDTH, Viewport.HEIGHT)
  if not window then status.fail(status.FAULT, "cannot open a window: %s", reason) end
  local workbench = Workbench.new(session, window --[[@as wits.Window]])
  if prepare then prepare(workbench) end
  workbench:run()
  system.cancel_interrupt()
  return workbench
end

---@param session wits.Session
---@param prepare? fun(workbench: wits.Workbench)
---@return wits.Workbench workbench whose window has closed, and whose files are finished
function runner.in_window(session, prepare)
  local workbench = show(session, prepare)
  workbench:close()
  return workbench
end

---@param path string
---@param session wits.Session
---@param workbench? wits.Workbench
function runner.take_screenshot(path, session, workbench)
  status.need_memory(ROOM_TO_DRAW)
  local viewport = workbench and workbench.viewport or require("wits.app.workbench.viewport").new()
  local fault = session.connection.faults[1]
  viewport.selected = fault and fault.agent or viewport.selected
  -- Checked again, as the scene may have read more files by now.
  outputs.check({ ["--screenshot"] = path }, session.connection.inputs)
  local draft <close>, reason = files.draft(path)
  if draft then
    local density = workbench and select(3, workbench.screen:size())
    reason = select(2, viewport:save_screenshot(session, draft.path or path, density))
      or select(2, draft:publish())
  end
  if reason then status.fail(status.FAULT, "cannot write the screenshot: %s", reason) end
end

---@param result table
function runner.print_result(result)
  result.report = json.sorted(result.report)
  local order = { "ticks", "hash", "transitions", "report", "difference" }
  local line = json.encode(json.object(result, order))
  status.check_written("the results", io.stdout:write(line, "\n"))
  status.check_written("the results", io.stdout:flush())
end

---Ctrl-C is the normal end of a run with no length, but a failure if it cuts a set length short.
---@param session wits.Session
---@return integer
function runner.status_of_ending(session)
  local signal, closed_pipe = system.signal()
  if signal and not closed_pipe and session.length and not session:is_over() then
    return 128 + signal
  end
  return status.FINE
end

return runner
