local Worker = require "wits.app.cli.worker"
local arguments = require "wits.app.cli.arguments"
local state_diff = require "wits.debug.state_diff"
local locations = require "wits.app.cli.locations"
local scene_options = require "wits.app.cli.scene_options"
local status = require "wits.app.cli.status"
local terminal = require "wits.app.cli.terminal"

local COLORS = { error = "red", advice = "yellow" }

local function declare(parser)
  scene_options.declare(parser)
  scene_options.declare_threads(parser)
  parser
    :option("--seconds", "Run the scene for this much simulated time.", "30")
    :argname("S")
    :convert(arguments.seconds("--seconds"))
end

---@param workers wits.Worker[]
---@return any, any
local function ask_both(workers, ...)
  workers[1]:ask(...)
  workers[2]:ask(...)
  return workers[1]:value(), workers[2]:value()
end

---@param workers wits.Worker[]
---@param tick integer
---@return wits.Finding
local function divergence(workers, tick)
  local what, agent = state_diff.difference(ask_both(workers, "check.census"))
  local where = workers[1]:call("check.where", agent)
  local text = "the run is not repeatable: two processes differ at tick %d, where %s"
    .. " (look for weak tables or memory counts)"
  return { severity = "error", where = where, text = text:format(tick, what) }
end

---Runs the scene in two processes while they agree, and then in the first alone.
---@param workers wits.Worker[]
---@return integer ticks
---@return wits.Finding? divergence
local function run_twice(workers, settings, seconds)
  local ours, theirs = ask_both(workers, "check.open", settings, seconds)
  while ours.hash == theirs.hash and not ours.over do
    ours, theirs = ask_both(workers, "check.step")
  end
  local finding = ours.hash ~= theirs.hash and divergence(workers, ours.ticks) or nil
  while not ours.over do
    ours = workers[1]:call "check.step"
  end
  return ours.ticks, finding
end

---One finding for each line at fault.
---@param findings wits.Finding[]
---@param faults string[]
---@param fallback string where a fault with no line goes
local function add_faults(findings, faults, fallback)
  local first, counts = {}, {}
  for _, message in ipairs(faults) do
    local where, text = message:match "^([^\n]-:%d+): (.*)"
    where = where or fallback
    counts[where] = (counts[where] or 0) + 1
    if not first[where] then
      first[where] = { severity = "error", where = where, text = "fault: " .. (text or message) }
      table.insert(findings, first[where])
    end
  end
  for where, finding in pairs(first) do
    local others = counts[where] - 1
    if others > 0 then finding.text = ("%s (and %d more like it)"):format(finding.text, others) end
  end
end

local function print_line(...)
  status.check_written("the findings", terminal.write(io.stdout, ...))
  status.check_written("the findings", io.stdout:write "\n")
  status.check_written("the findings", io.stdout:flush())
end

---@param findings wits.Finding[]
---@return integer errors
local function print_findings(findings, folders)
  local errors = 0
  locations.sort(findings)
  for _, finding in ipairs(findings) do
    local where = terminal.plain(locations.resolve(finding.where, folders))
    local severity = terminal.paint(io.stdout, COLORS[finding.severity], finding.severity)
    print_line(where, ": ", severity, ": ", terminal.plain(finding.text))
    if finding.severity == "error" then errors = errors + 1 end
  end
  return errors
end

local function execute(options)
  local settings = scene_options.settings(options)
  local first <close> = Worker.start()
  local second <close> = Worker.start()
  local ticks, unrepeatable = run_twice({ first, second }, settings, options.seconds)
  local verdict = first:call "check.verdict"
  local findings = verdict.findings
  findings[#findings + 1] = unrepeatable
  add_faults(findings, verdict.faults, verdict.main)

  local errors, count = print_findings(findings, locations.folders(settings)), terminal.count
  local checked = ("%s and %s"):format(count(verdict.machines, "machine"), count(ticks, "tick"))
  local advice = count(#findings - errors, "piece")
  local outcome = ("%s, %s of advice"):format(count(errors, "error"), advice)
  print_line("Checked ", checked, ": ", findings[1] and outcome or "all is well")
  return errors > 0 and status.FAULT or status.FINE
end

---@type wits.Command
return {
  summary = "Look for unreachable states, dead ends, flapping, faults and unrepeatable runs.",
  declare = declare,
  execute = execute,
}
