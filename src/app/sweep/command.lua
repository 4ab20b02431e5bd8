local WorkerPool = require "wits.app.sweep.worker_pool"
local Fingerprint = require "wits.app.sweep.fingerprint"
local Plan = require "wits.app.sweep.plan"
local Progress = require "wits.app.sweep.progress"
local Results = require "wits.app.sweep.results"
local arguments = require "wits.app.cli.arguments"
local log = require "wits.app.cli.log"
local outputs = require "wits.app.cli.outputs"
local resume = require "wits.app.sweep.resume"
local scene_options = require "wits.app.cli.scene_options"
local status = require "wits.app.cli.status"
local system = require "wits.os.system"
local terminal = require "wits.app.cli.terminal"
local write_report = require "wits.app.sweep.report"

local function shard_of(word)
  local part, parts = word:match "^(%d+)/(%d+)$"
  part, parts = math.tointeger(tonumber(part or 0)), math.tointeger(tonumber(parts or 0))
  if part and parts and part >= 1 and part <= parts then return { part = part, parts = parts } end
  return nil, ("--shard takes I/N with I from 1 to N, such as 2/8, not '%s'"):format(word)
end

local function declare(parser)
  scene_options.declare_loading(parser)
  scene_options.declare_threads(parser)
  parser:option("--seeds", "Seeds and ranges of them, such as 1..50,99.", "1..100"):argname("LIST")
  parser
    :option("--set", "Try these values of a param: a,b,c, or a range such as 1..5 or 0..1:0.25.")
    :argname("KEY=LIST")
    :count("*")
    :convert(arguments.assignment("--set"))
  parser
    :option("--seconds", "End a run that has not finished by this simulated time.", "600")
    :argname("S")
    :convert(arguments.seconds("--seconds"))
  WorkerPool.declare_jobs(parser, "Runs")
  parser
    :option("--csv", "Write a row for each run, keeping any old file as FILE~; - is stdout.")
    :argname("FILE")
    :convert(arguments.output("--csv", true))
  parser:flag("--resume", "Do only the runs that the CSV file lacks, or that faulted.")
  parser
    :option("--shard", "Do only the Ith of every N runs.", "1/1")
    :argname("I/N")
    :convert(shard_of)
end

---@param results wits.Results
---@param faulted boolean whether runs that faulted are to be tried again
---@return integer[] indexes of the shard's runs that are still to do
local function runs_left(results, shard, faulted)
  local indexes = {}
  for index = shard.part, results.plan.size, shard.parts do
    local row = results.rows[index]
    if not row or faulted and row.fault then table.insert(indexes, index) end
  end
  return indexes
end

---@param results wits.Results
---@param indexes integer[]
---@param pool wits.WorkerPool
---@param fingerprint wits.Fingerprint
local function fill(results, indexes, pool, fingerprint)
  local progress <close> = Progress.new(#indexes)
  for index, row, read in pool:perform(results.plan, indexes) do
    if index and row then
      row.fingerprint = fingerprint:of(read or {})
      results:add(index, row)
      progress:count(row)
    end
    progress:show()
  end
end

---@param path string
---@param pool wits.WorkerPool that has loaded the scene
local function check_csv(path, pool)
  local inputs = {}
  for _, file in ipairs(pool.sources.list) do
    inputs[file.path] = file.content or false
  end
  outputs.check({ ["--csv"] = path, ["the backup of --csv"] = path .. "~" }, inputs)
end

local function execute(options)
  local settings, seeds = scene_options.settings(options), Plan.seed_axis(options.seeds)
  local pool <close> = WorkerPool.new(options.jobs, #seeds.words)
  local defaults = pool:call("sweep.params", settings)
  local path = outputs.is_stdout(options.csv) and "-" or options.csv
  local results =
    Results.new(Plan.new(settings, options.seconds, seeds, options.set, defaults), path)
  local fingerprint = Fingerprint.new(results.plan, pool.sources)
  if results:has_file() then check_csv(path, pool) end
  if options.resume then
    if not results:has_file() then status.fail(status.USAGE, "--resume needs --csv and a file") end
    resume(results, path, pool, fingerprint)
  end
  local indexes = runs_left(results, options.shard, true)
  results:claim(not options.resume, indexes)

  system.catch_signals()
  fill(results, indexes, pool, fingerprint)
  local left = #runs_left(results, options.shard, false)
  if left == 0 or next(results.rows) then results:save() end
  if select(2, system.signal()) then return status.FINE end -- the reader of the rows has gone
  local faulted = write_report(path == "-" and io.stderr or io.stdout, results)
  status.check_written("the summary", io.stdout:flush())
  local changed = pool:changed_file()
  if changed then
    log.say(("'%s' was saved meanwhile; every run had the old one"):format(changed))
  end
  if left == 0 then return faulted and status.FAULT or status.FINE end
  local hint = results:has_file() and "; add --resume to go on" or ""
  log.say(("stopped with %s left%s"):format(terminal.count(left, "run"), hint))
  return 128 + system.signal()
end

---@type wits.Command
return {
  summary = "Run a scene with many seeds and params, on all cores, and sum up its reports.",
  declare = declare,
  execute = execute,
}
