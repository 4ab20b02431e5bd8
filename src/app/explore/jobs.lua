-- A worker's part in exploring.
local Archive = require "wits.app.explore.archive"
local Detectors = require "wits.app.explore.detectors"
local Game = require "wits.app.explore.game"
local WorkerPool = require "wits.app.sweep.worker_pool"
local find_players = require "wits.app.explore.probe"
local shrink = require "wits.app.explore.shrink"
local status = require "wits.app.cli.status"
local system = require "wits.os.system"
local tables = require "wits.tables"

-- Ticks of a bot's line. It takes time to walk somewhere, and little to click on something.
local WALKS, CLICKS = { 90, 180, 360, 720 }, { 30, 30, 60, 60, 120, 600 }
local BRIEF = { 40, 60, 120 }
local MOST_LINES = 40 -- in a task
local MOST_TOLD = 1000000

---What a line met that the search may not know of.
---@class wits.News
---@field number integer
---@field input string
---@field from integer
---@field dead_end? integer the step after which it could not go on
---@field features (integer|string)[]
---@field steps integer[] one for each
---@field sightings wits.Sighting[]

---@class wits.TaskResult
---@field lines wits.News[]
---@field ticks integer
---@field replayed integer
---@field seconds number inside ticks
---@field overruns integer
---@field keys table<string, true>
---@field pointer? boolean
---@field players? wits.Players
---@field outlines wits.Outline[]
---@field ended? boolean whether the last line did

local explore = {}

local read = WorkerPool.reader()
local game ---@type wits.Game

-- The search takes a worker's results in order, and ignores what it has had by as quick a way. So
-- leaving that out changes nothing, and nor does forgetting what was told.
local told, told_count, outlined = {}, 0, {}

---@param what integer|string
---@param step integer
local function is_news(what, step)
  local known = told[what]
  if known and step >= known then return false end
  told[what], told_count = Archive.RANKS[step], told_count + (known and 0 or 1)
  return true
end

---@param played wits.Played
---@param number integer
---@return wits.News?
local function news_of(played, number)
  local news = { number = number, from = played.from, steps = {} }
  local features, parts, sightings = {}, {}, {}
  news.dead_end = played.ended and played.step or nil
  for _, sighting in ipairs(played.sightings) do
    if sighting.kind == "fault" then news.dead_end = math.min(news.dead_end, sighting.step) end
    if is_news("\n" .. sighting.cause, sighting.step) then table.insert(sightings, sighting) end
  end
  local dead_end = news.dead_end or math.huge
  for feature, step in pairs(played.features) do
    if step < dead_end and is_news(feature, step) then features[#features + 1] = feature end
  end
  for part, step in pairs(played.parts) do
    if step >= dead_end or is_news(part, step) then parts[#parts + 1] = part end
  end
  table.sort(features)
  table.sort(parts)
  table.move(parts, 1, #parts, #features + 1, features)
  for i, feature in ipairs(features) do
    news.steps[i] = math.min(played.features[feature] or played.parts[feature], dead_end)
  end
  if not (features[1] or sightings[1]) then return nil end
  news.features, news.sightings, news.input = features, sightings, game:ask "input"
  return news
end

---@param parts table<string, integer>
---@return boolean has_new whether one is of a machine not met before, as one made during play is
local function note_machines(parts)
  local has_new = false
  for part in pairs(parts) do
    local machine = part:match "^(.*)\n.*\n"
    has_new, outlined[machine] = has_new or not outlined[machine], true
  end
  return has_new
end

---@param result wits.TaskResult
---@param played wits.Played
---@param number integer
local function add_line(result, played, number)
  result.lines[#result.lines + 1] = news_of(played, number)
  result.ticks, result.ended = result.ticks + played.step - played.from, played.ended
  result.pointer = result.pointer or played.pointer
  for _, key in ipairs(played.keys) do
    result.keys[key] = true
  end
  for _, sighting in ipairs(played.sightings) do
    if sighting.overran then result.overruns = result.overruns + 1 end
  end
  if note_machines(played.parts) then
    local outlines = game.connection:request "outlines"
    table.move(outlines, 1, #outlines, #result.outlines + 1, result.outlines)
  end
end

---@param result wits.TaskResult
---@param problem wits.Problem
local function add_failed_load(result, problem)
  local cause = Detectors.cause_of(problem.message)
  local sighting = { kind = "fault", cause = cause, message = problem.message, step = 0 }
  result.lines[1] =
    { number = 1, input = "", from = 0, features = {}, steps = {}, sightings = { sighting } }
  result.ended = true
end

---Lua cannot make fields read-only, so this plays a line again without the scene's properties. If
---it ends otherwise, a third run watches each of them, to name the one that changes the world.
---@param task wits.Task
---@param order wits.PlayOrder with which a line has just been played
local function audit_properties(task, order)
  local input = game:ask "input"
  local function replay(preparation, explores)
    local legs = table.move(task.way, 1, #task.way, 1, {})
    local shared = { players = order.players, deadline = order.deadline, explores = explores }
    table.insert(legs, { input = input })
    game:go_to(task.seed, {}, order)
    game:ask(preparation)
    for _, leg in ipairs(legs) do
      local played = game:play(tables.merged(leg, shared))
      game.replayed = game.replayed + played.step - played.from
    end
    return game.connection:request "hash"
  end
  local hash = game.connection:request "hash"
  if replay "drop_properties" ~= hash then replay("watch_properties", true) end
end

---@param task wits.Task
---@param result wits.TaskResult
local function play_lines(task, result)
  local order = { players = task.players, explores = true, once = not task.random }
  order.sparse = (task.stretch or 1) > 2
  order.deadline = system.clock() + (task.seconds or math.huge)
  local function go_back() return game:go_to(task.seed, task.way, order) end
  local arrived, problem = go_back()
  if problem then return add_failed_load(result, problem) end
  if arrived and task.probes and not game:ask("has_player", task.players) then
    result.players = find_players(game, go_back)
    if not task.players[1] then order.players = result.players or task.players end
    arrived = go_back()
  end
  math.randomseed(task.random or 0)
  for number = 1, arrived and MOST_LINES or 0 do
    order.input, order.ticks = number == 1 and task.input or nil, task.ticks - result.ticks
    order.to = order.input and order.ticks
    if task.random then
      local lengths = task.brief and BRIEF
        or result.pointer and not order.players[1] and CLICKS
        or WALKS
      order.ticks =
        math.min(order.ticks, lengths[math.random(#lengths)] * math.random(task.stretch or 1))
      order.random = math.random(0)
    end
    local played = game:play(order)
    add_line(result, played, number)
    local has_choices = task.random and (played.keys[1] or played.pointer)
    local is_done = played.cut or result.overruns > 0 or result.ticks >= task.ticks
    if task.audits and number == 1 and not (played.cut or result.overruns > 0) then
      audit_properties(task, order)
    end
    if is_done or not (has_choices and go_back()) then break end
  end
end

---@param settings wits.SceneSettings
---@param task wits.Task
---@return wits.TaskResult
function explore.play(settings, task)
  game = game or Game.open(settings, read)
  game.seconds, game.replayed = 0, 0
  if told_count > MOST_TOLD then
    told, told_count = {}, 0
  end
  local result = { lines = {}, keys = {}, outlines = {}, ticks = 0, overruns = 0 }
  play_lines(task, result)
  result.seconds, result.replayed = game.seconds, game.replayed
  return result
end

---@param settings wits.SceneSettings
---@return wits.Survey
function explore.survey(settings)
  game = Game.open(settings, read)
  local outlines = game.connection:request "outlines"
  local scene = game:ask "survey"
  if scene.complaint then status.fail(status.FAULT, "%s", scene.complaint) end
  scene.outlines = outlines
  return scene
end

---@param settings wits.SceneSettings
---@param finding wits.Discovery
---@param order { players: wits.Players, ticks: number, seconds: number? }
---@return string input
function explore.shrink(settings, finding, order)
  game = game or Game.open(settings, read)
  local deadline = order.seconds and system.clock() + order.seconds
  return shrink(
    game,
    finding,
    { players = order.players, ticks = order.ticks, deadline = deadline }
  )
end

---For a worker that has done nothing else.
function explore.write_finding(...) return require("wits.app.explore.evidence").write(read, ...) end

function explore.write_picture(...) return require "wits.app.explore.picture"(read, ...) end

return explore
