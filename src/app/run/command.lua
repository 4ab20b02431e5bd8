local Session = require "wits.app.session"
local Trace = require "wits.app.run.trace"
local arguments = require "wits.app.cli.arguments"
local lfs = require "lfs"
local log = require "wits.app.cli.log"
local outputs = require "wits.app.cli.outputs"
local runner = require "wits.app.run.runner"
local saves = require "wits.app.session.saves"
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
  parser:option("--load", "Go on from a saved game."):argname("FILE"):convert(arguments.path)
  parser
    :option("--save", "Save the game when the run ends.")
    :argname("FILE")
    :convert(arguments.output("--save"))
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

---@param options table as parsed
---@return string save
local function read_save(options)
  if options.seed then
    status.fail(status.USAGE, "--seed cannot go with --load: a save has its own")
  end
  local save, reason = saves.read(options.load)
  if not save then
    status.fail(lfs.attributes(options.load) and status.FAULT or status.USAGE, "%s", reason)
  end
  return save --[[@as string]]
end

---Only `--save` may replace the file of `--load`.
---@param options table as parsed
---@param inputs wits.Inputs
local function check_outputs(options, inputs)
  local paths = {
    ["--record"] = options.record,
    ["--screenshot"] = options.screenshot,
    ["--trace"] = options.trace,
  }
  if options.load then outputs.check(paths, { [options.load] = false }) end
  paths["--save"] = options.save
  outputs.check(paths, inputs)
end

---A run that ended in a fault leaves the last good save alone.
---@param session wits.Session
---@param path string
---@param faulted any
---@return boolean written
local function write_save(session, path, faulted)
  -- Checked again, as the scene may have read more files by now.
  outputs.check({ ["--save"] = path }, session.connection.inputs)
  local reason = faulted and ("%s was not written, because of the fault"):format(path)
    or select(2, saves.write(session.connection, path))
  if reason then log.problem { message = reason } end
  return not reason
end

local function execute(options)
  local settings = scene_options.settings(options)
  settings.saved = options.load and read_save(options)
  settings.instrument = options.profile and "run" or nil
  settings.interactive = not options.headless
  if not options.headless then runner.need_display() end
  system.catch_signals(true)
  local trace = (options.trace or options.transitions)
    and Trace.new(options.trace, options.transitions)
  local keeps_past = settings.interactive or options.record ~= nil
  local session <close> = Session.open(settings, trace or nil, keeps_past)
  local connection = session.connection
  check_outputs(options, connection.inputs)
  session.save_to, session.last_save = options.save, options.load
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
  if options.save and not write_save(session, options.save, faulted) then lost_file = true end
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
