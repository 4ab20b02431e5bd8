local Plan = require "wits.app.sweep.plan"
local Progress = require "wits.app.sweep.progress"
local Search = require "wits.app.explore.search"
local WorkerPool = require "wits.app.sweep.worker_pool"
local arguments = require "wits.app.cli.arguments"
local lfs = require "lfs"
local locations = require "wits.app.cli.locations"
local log = require "wits.app.cli.log"
local report = require "wits.app.explore.report"
local results = require "wits.app.explore.results"
local scene_options = require "wits.app.cli.scene_options"
local status = require "wits.app.cli.status"
local system = require "wits.os.system"
local tables = require "wits.tables"
local terminal = require "wits.app.cli.terminal"

local BUDGET = 60 -- seconds
local FIRST_SEEDS = 5

---@param word string
---@return string? path
---@return string? problem
local function folder_name(word)
  if word == "" then return nil, "--out takes the name of a folder" end
  return (arguments.path(word):gsub("([^/])/+$", "%1"))
end

local function declare(parser)
  scene_options.declare_loading(parser)
  scene_options.declare_params(parser)
  parser:mutex(
    parser
      :option("--budget", ("Search for this long by the clock. (default: %d)"):format(BUDGET))
      :argname("SECONDS")
      :convert(arguments.seconds("--budget")),
    parser
      :option("--ticks", "Search for this many ticks in all, with a repeatable result.")
      :argname("N")
      :convert(arguments.integer("--ticks", 1))
  )
  parser:option("--seeds", "Seeds and ranges of them to keep to, such as 1..50,99."):argname("LIST")
  WorkerPool.declare_jobs(parser, "Processes")
  parser
    :option("--out", "Write the findings into this folder.", "findings")
    :argname("DIR")
    :convert(folder_name)
  parser:flag("--json", "Print the results as one line of JSON.")
  parser:flag("--profile", "End with the speed, and the share of the time inside ticks.")
end

---@param list? string
---@return integer[]?
local function seeds_in(list)
  if not list then return nil end
  local seeds = {}
  for i, word in ipairs(Plan.seed_axis(list).words) do
    seeds[i] = math.tointeger(tonumber(word))
  end
  return seeds
end

---Sets the seed to one with which the scene loads. A failure with just some seeds is a finding.
---@param pool wits.WorkerPool
---@param settings wits.SceneSettings
---@param seeds integer[]?
---@return wits.Survey
local function survey(pool, settings, seeds)
  local first ---@type any
  for i = 1, math.min(seeds and #seeds or FIRST_SEEDS, FIRST_SEEDS) do
    settings.seed = seeds and seeds[i] or i > 1 and i or nil -- first the scene's own
    local scene, failure = status.try(pool.call, pool, "explore.survey", settings)
    if scene then
      settings.seed = settings.seed or scene.seed or 1
      return scene
    end
    first = first or failure
  end
  return status.fail(first.code, "%s", first.message)
end

---Makes the folder now, so that a long search does not end with nowhere to write. It stays even
---if it is left empty, since another shard may be about to use it.
---@param path string
local function make_folder(path)
  for slash in (path .. "/"):gmatch ".()/" do
    lfs.mkdir(path:sub(1, slash - 1))
  end
  local trial = ("%s/.wits-%s"):format(path, tostring({}):match "%x+$")
  local made, reason = lfs.mkdir(trial)
  if not made then status.fail(status.USAGE, "--out: cannot write in '%s': %s", path, reason) end
  lfs.rmdir(trial)
end

---@param search wits.Search
---@param scene wits.Survey
---@return string
local function describe_progress(search, scene)
  local counts = { fault = 0, advice = 0, sometimes = 0 }
  for _, finding in ipairs(search.findings) do
    counts[finding.kind] = counts[finding.kind] + 1
  end
  local faults = terminal.count(counts.fault, "fault")
  local text = ("%.1fM ticks, %d situations, %s"):format(
    search.ticks / 1e6,
    search.archive.size,
    faults
  )
  if not scene.sometimes[1] then return text end
  return ("%s, %d/%d sometimes"):format(text, counts.sometimes, #scene.sometimes)
end

---@param search wits.Search
---@param seconds number
---@param jobs integer
local function print_profile(search, seconds, jobs)
  local all = search.ticks + search.replayed
  log.say(
    ("%.0f ticks a second; %.0f%% of the time inside ticks; %.0f%% of them replayed"):format(
      all / seconds,
      100 * search.tick_seconds / (seconds * jobs),
      100 * search.replayed / math.max(all, 1)
    )
  )
end

---@param limits wits.SearchLimits
---@return wits.Search
---@return wits.Failure?
---@return number seconds
local function find(pool, settings, seeds, scene, limits)
  local search, began = Search.new(pool, settings, seeds, scene, limits), system.clock()
  local progress <close> = Progress.new(1)
  local failure = search:run(function()
    if not progress:is_due() then return end
    local done = limits.ticks and search.ticks / limits.ticks
      or (system.clock() - began) / limits.seconds
    progress:draw(done, describe_progress(search, scene))
  end)
  local seconds = system.clock() - began
  results.shrink(pool, settings, search, limits, function(done)
    local text = ("shrinking: %d of %d"):format(done, #search.findings)
    if progress:is_due() then progress:draw(done / #search.findings, text) end
  end)
  return search, failure, seconds
end

---@param exploration wits.Exploration
---@return boolean
local function is_fine(exploration)
  for _, result in ipairs(exploration.results) do
    if result.kind == "fault" or not result.message then return false end
  end
  return not exploration.unreached[1]
end

local function execute(options)
  local settings, seeds = scene_options.settings(options), seeds_in(options.seeds)
  settings.interactive = true
  local limits =
    { ticks = options.ticks, seconds = not options.ticks and (options.budget or BUDGET) or nil }
  local pool <close> = WorkerPool.new(options.jobs, math.maxinteger)
  local scene = survey(pool, settings, seeds)
  system.catch_signals()
  make_folder(options.out)

  local search, failure, seconds = find(pool, settings, seeds, scene, limits)
  local is_empty = search.ticks == 0 and not search.findings[1]
  if failure and is_empty then status.fail(failure.code, "%s", failure.message) end
  local order = { folder = options.out, handles_faults = scene.handles_faults }
  local written, write_failure = results.write(pool, settings, search, order)
  local picture, picture_failure =
    status.try(results.write_picture, pool, settings, search, options.out)
  failure = failure or write_failure or picture_failure
  local exploration = {
    search = search,
    results = written,
    picture = picture,
    has_failed = failure ~= nil,
    unreached = tables.filter(
      scene.sometimes,
      function(name) return not search.findings["sometimes " .. name] end
    ),
    marks = results.coverage(search, settings),
    folders = locations.folders(settings),
  }
  report[options.json and "json" or "text"](exploration)
  if options.profile then print_profile(search, seconds, pool.size) end
  local changed = pool:changed_file()
  if changed then
    log.say(("'%s' was saved meanwhile; the search had the old one"):format(changed))
  end
  if failure then status.fail(failure.code, "%s", failure.message) end
  if system.signal() then return 128 + system.signal() end
  return is_fine(exploration) and status.FINE or status.FAULT
end

---@type wits.Command
return {
  summary = "Play a scene in search of faults, and write a short recording and a spec of each.",
  declare = declare,
  execute = execute,
}
