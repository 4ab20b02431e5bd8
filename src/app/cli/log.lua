-- What wits itself has to say goes to standard error; standard output is the scene's.
local status = require "wits.app.cli.status"
local terminal = require "wits.app.cli.terminal"

local MOST_FAULTS = 5

local log = {}

---@param message string
function log.say(message)
  io.stdout:flush()
  terminal.write(io.stderr, "wits: ", message, "\n")
end

---@param problem wits.Problem
local function describe(problem)
  local lines, source = { problem.message }, problem.source
  local culprit = source and source.lines[source.line - source.first + 1]
  if source and culprit then table.insert(lines, ("%6d | %s"):format(source.line, culprit)) end
  if problem.traceback and problem.traceback:find("\n") then
    table.insert(lines, problem.traceback)
  end
  return table.concat(lines, "\n")
end

---@param problem wits.Problem
function log.problem(problem) log.say(describe(problem)) end

---Ends the command.
---@param problem wits.Problem
function log.fail(problem)
  status.fail(problem.usage and status.USAGE or status.FAULT, "%s", describe(problem))
end

---@param faults wits.Problem[]
function log.faults(faults)
  log.problem(faults[1])
  for i = 2, math.min(#faults, MOST_FAULTS) do
    log.say(faults[i].message)
  end
  if #faults > MOST_FAULTS then log.say(("and %d more faults"):format(#faults - MOST_FAULTS)) end
end

return log
