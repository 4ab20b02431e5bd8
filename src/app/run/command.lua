local Session = require "wits.app.session"
local Trace = require "wits.app.run.trace"
local arguments = require "wits.app.cli.arguments"
local log = require "wits.app.cli.log"
local outputs = require "wits.app.cli.outputs"
local runner = require "wits.app.run.runner"
local scene_options = require "wits.app.cli.scene_options"
local status = require "wits.app.cli.status"
local system = require "wits.os.system"
local terminal = require "wits.app.cli.terminal"

local function declare(parser)
  scene_options.declare(parser)
  scene_options.declare_threads(parser)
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
  runner.declare_results(parser)
  parser
    :option("--trace", "Write what the brains do as JSON Lines; - is standard output.")
    :argname("FILE")
    :convert(arguments.output("--trace", true))
  parser
    :option("--record", "Write a recording as the run goes, for 'wits replay'.")
    :argname("FILE")
    :convert(arguments.output("--record"))
  parser:flag("--transitions", "Print a line for each transition.")
  parser:flag("--profile", "End with the time taken by each phase, state and callback.")
end

---@param session wits.Session
local function print_profile(session)
  io.stdout:flush()
  require "wits.app.run.profile"(
    io.stderr,
    session.connection:request("instrument", "read"),
    session.connection.status.steps
  )
end

---@param session wits.Session
local function start_recording(session, path)
  local timeline = session.timeline --[[@as wits.Timeline]]
  if not session.connection.settings.interactive then timeline.player.snapshots.budget = 0 end
  local started, reason = timeline:start_recording(path)
  if not started then status.fail(status.FAULT, "%s", reason) end
end

local function execute(options)
  local settings = scene_options.settings(options)
  settings.instrument = options.profile and "run" or nil
  settings.interactive = not options.headless
  if not options.headless then runner.need_display() end
  system.catch_signals(true)
  local trace = (options.trace or options.transitions)
    and Trace.new(options.trace, options.transitions)
  local keeps_past = settings.interactive or options.record ~= nil
  local session <close> = Session.open(settings, trace or nil, keeps_past)
  local connection = session.connection
  outputs.check({
    ["--record"] = options.record,
    ["--screenshot"] = options.screenshot,
    ["--trace"] = options.trace,
  }, connection.inputs)
  if options.record then start_recording(session, options.record) end
  if trace then trace:open() end
  session.length = options.ticks or options.seconds and session:ticks_in(options.seconds)

  local workbench, lost_file
  if options.headless then
    if not session.length and terminal.is_live(io.stderr) then
      log.say "with no --ticks or --seconds, this runs until the scene finishes or you press Ctrl-C"
    end
    runner.headless(session)
    lost_file = options.record and not session.timeline:stop_recording()
  else
    workbench = runner.in_window(session)
    lost_file = workbench.lost_file
  end
  if options.profile then print_profile(session) end
  if options.screenshot then runner.take_screenshot(options.screenshot, session, workbench) end
  local faulted = connection.faults[1] or workbench and workbench.fault
  local result = options.json and not faulted and session:result()
  if result then runner.print_result(result) end

  if connection.faults[1] then log.faults(connection.faults) end
  if faulted or connection.faults[1] or lost_file then return status.FAULT end
  return runner.status_of_ending(session)
end

---@type wits.Command
return {
  summary = "Run a scene in a window, with live reload, or headless.",
  declare = declare,
  execute = execute,
}
