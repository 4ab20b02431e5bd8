local Session = require "wits.app.session"
local Trace = require "wits.app.trace"
local arguments = require "wits.app.cli.arguments"
local json = require "wits.app.json"
local log = require "wits.app.log"
local scene_options = require "wits.app.cli.scene_options"
local status = require "wits.app.status"
local system = require "wits.platform.system"
local windows = require "wits.platform.window"

local STRETCH = 0.02 -- seconds of headless running between looks at Ctrl-C

local function declare(parser)
  scene_options.declare(parser)
  parser:flag("--headless", "Open no window, and run as fast as possible.")
  parser:mutex(
    parser
      :option("--ticks", "Stop after this many ticks.")
      :argname("N")
      :convert(arguments.integer("--ticks", 0)),
    parser
      :option("--seconds", "Stop after this much simulated time.")
      :argname("S")
      :convert(arguments.seconds("--seconds"))
  )
  parser
    :option("--screenshot", "Write the last tick as a PNG file.")
    :argname("FILE")
    :convert(arguments.output("--screenshot"))
  parser:flag("--json", "End with one line of JSON: ticks, hash, transitions and report.")
  parser
    :option("--trace", "Write what the brains do as JSON Lines; - is standard output.")
    :argname("FILE")
    :convert(arguments.output("--trace"))
  parser:flag("--transitions", "Print a line for each transition.")
  parser:flag("--profile", "End with the time taken by each phase, state and callback.")
end

---@param session wits.Session
local function run_headless(session)
  local ticks = 1
  while not (session:is_over() or session.faults[1] or system.signal()) do
    local start = system.clock()
    session:advance(ticks)
    ticks = system.clock() - start < STRETCH and ticks * 2 or math.max(1, ticks // 2)
  end
end

---@param session wits.Session
---@return wits.Viewer
local function run_in_window(session)
  local Viewer, Stage = require "wits.app.viewer", require "wits.app.viewer.stage"
  local title = require("wits.app.unicode").mend(session.settings.scene) .. " - wits"
  local window <close>, reason = windows.open(title, Stage.WIDTH, Stage.HEIGHT)
  if not window then status.fail(status.FAULT, "cannot open a window: %s", reason) end
  local viewer = Viewer.new(session, window --[[@as wits.Window]])
  viewer:run()
  return viewer
end

---@param viewer? wits.Viewer
local function take_screenshot(path, session, viewer)
  local stage = viewer and viewer.stage or require("wits.app.viewer.stage").new()
  stage.selected = session.faults[1] and session.faults[1].agent or stage.selected
  local saved, reason = stage:photograph(session, path, viewer and select(3, viewer.screen:size()))
  if not saved then status.fail(status.FAULT, "cannot write the screenshot: %s", reason) end
end

---@param session wits.Session
local function print_profile(session)
  io.stdout:flush()
  require "wits.app.profile"(io.stderr, session:consult "read", session.status.steps)
end

local function print_result(result)
  result.report = json.sorted(result.report)
  local line = json.encode(json.object(result, { "ticks", "hash", "transitions", "report" }))
  status.check_written("the results", io.stdout:write(line, "\n"))
  status.check_written("the results", io.stdout:flush())
end

---Ctrl-C is how a run with no length ends, but one that it cuts short must not pass for whole.
local function status_of_ending(session)
  local signal, closed_pipe = system.signal()
  if signal and not closed_pipe and session.length and not session:is_over() then
    return 128 + signal
  end
  return status.FINE
end

local function execute(options)
  local settings = scene_options.settings(options)
  settings.instrument = options.profile and "profile" or nil
  settings.interactive = not options.headless
  if not (options.headless or windows.available()) then
    status.fail(status.USAGE, "there is no display for a window; add --headless to run without one")
  end
  system.catch_signals()
  local trace = (options.trace or options.transitions)
    and Trace.new(options.trace, options.transitions)
  local session <close> = Session.open(settings, trace or nil)
  session.length = options.ticks or options.seconds and session:ticks_in(options.seconds)

  local viewer
  if options.headless then
    run_headless(session)
  else
    viewer = run_in_window(session)
  end
  if options.profile then print_profile(session) end
  if options.screenshot then take_screenshot(options.screenshot, session, viewer) end
  local faulted = session.faults[1] or viewer and viewer.fault
  local result = options.json and not faulted and session:result()
  if result then print_result(result) end

  if session.faults[1] then log.faults(session.faults) end
  return (faulted or session.faults[1]) and status.FAULT or status_of_ending(session)
end

---@type wits.Command
return {
  summary = "Run a scene in a window, with live reload, or headless.",
  declare = declare,
  execute = execute,
}
