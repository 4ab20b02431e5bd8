-- Shares tasks among the workers, and gathers what they meet.
--
-- To be repeatable with any number of workers, it takes results in the order of their tasks, and
-- plans each task from all but the last few before it, however many more have come in.
local Archive = require "wits.app.explore.archive"
local Planner = require "wits.app.explore.planner"
local core = require "wits.core"
local literal = require("wits.literal").of
local system = require "wits.os.system"

local MOST_AHEAD = 256 -- tasks
local LEAST_CHARGE, OVERRUN_CHARGE = 100, 20000 -- ticks that a task, and an overrun, count for
local MOST_FINDINGS, MOST_PLAYERS = 100, core.most_players
local GRACE = 2 -- seconds that workers get to stop in

---A sighting, with the way to it.
---@class wits.Discovery: wits.Sighting
---@field seed integer
---@field input string

---@class wits.SearchLimits
---@field seconds? number
---@field ticks? integer makes the search repeatable

---@class wits.Search
---@field findings wits.Discovery[] also by cause
---@field players wits.Players
---@field keys table<string, true>
---@field pointer? boolean
---@field parts table<string, true>
---@field places table<integer, true> features
---@field outlines table<string, wits.Outline> by name
---@field archive wits.Archive
---@field planner wits.Planner
---@field agents integer at the start
---@field ticks integer
---@field replayed integer ticks
---@field tick_seconds number
---@field private pool wits.WorkerPool
---@field private settings wits.SceneSettings
---@field private limits wits.SearchLimits
---@field private deadline number
---@field private pending table<integer, table> tasks that are not yet taken, by number
---@field private issued integer tasks
---@field private taken integer tasks
---@field private charged integer ticks that were played, or that pending tasks may play
---@field private failure? wits.Failure
---@field private stopping? boolean
local Search = {}
Search.__index = Search

---@param pool wits.WorkerPool
---@param settings wits.SceneSettings
---@param seeds integer[]?
---@param scene wits.Survey
---@param limits wits.SearchLimits
---@return wits.Search
function Search.new(pool, settings, seeds, scene, limits)
  local self = { pool = pool, settings = settings, limits = limits, archive = Archive.new() }
  self.planner = Planner.new(self.archive, seeds, scene)
  self.findings, self.players, self.keys, self.parts, self.places = {}, {}, {}, {}, {}
  self.outlines, self.pending, self.agents = {}, {}, scene.agents
  self.ticks, self.replayed, self.tick_seconds = 0, 0, 0
  self.charged, self.issued, self.taken = 0, 0, 0
  self.deadline = system.clock() + (limits.seconds or math.huge)
  setmetatable(self, Search)
  self:add_outlines(scene.outlines)
  return self
end

---@param outlines wits.Outline[]?
function Search:add_outlines(outlines)
  for _, outline in ipairs(outlines or {}) do
    self.outlines[outline.name] = self.outlines[outline.name] or outline
  end
end

---Keeps the quickest way to each cause.
---@private
---@param sighting wits.Sighting
---@param line wits.LineOfPlay
function Search:add_finding(sighting, line)
  local findings = self.findings
  local known = findings[sighting.cause]
  if known and Archive.RANKS[known.step] <= Archive.RANKS[sighting.step] then return end
  if not known and #findings >= MOST_FINDINGS and sighting.kind ~= "sometimes" then return end
  local finding = known or sighting
  finding.step, finding.message, finding.seed = sighting.step, sighting.message, line.seed
  finding.input = Archive.input_to(line, sighting.step)
  if not known then
    findings[sighting.cause], findings[#findings + 1] = finding, finding
  end
end

---@private
---@param news wits.News
---@param line wits.LineOfPlay
function Search:add_line(news, line)
  local kept = false
  for i, feature in ipairs(news.features) do
    local step = news.steps[i]
    if type(feature) == "string" then
      self.parts[feature] = true
    elseif core.split_feature(feature) == "place" and not self.archive:is_full() then
      self.places[feature] = true
    end
    kept = step ~= news.dead_end and self.archive:offer(feature, line, step) or kept
  end
  if kept then self.archive:charge(line) end
  for _, sighting in ipairs(news.sightings) do
    self:add_finding(sighting, line)
  end
end

---@private
---@param players wits.Players
function Search:add_players(players)
  local all, known = self.players, {}
  for _, player in ipairs(all) do
    known[literal(player)] = true
  end
  for _, player in ipairs(players) do
    if #all < MOST_PLAYERS and not known[literal(player)] then table.insert(all, player) end
  end
  all.cell = all.cell or players.cell
end

---@private
---@param number integer of a task whose result has come
function Search:take(number)
  local entry = self.pending[number]
  local task, result = entry.task, entry.result ---@type wits.Task, wits.TaskResult
  self.pending[number], self.taken = nil, self.taken + 1
  for _, news in ipairs(result.lines) do
    local id = number .. "." .. news.number
    local line =
      { id = id, seed = task.seed, parent = entry.parent, from = news.from, input = news.input }
    self:add_line(news, line)
  end
  for key in pairs(result.keys) do
    self.keys[key] = true
  end
  self:add_outlines(result.outlines)
  if result.players then self:add_players(result.players) end
  if result.ended and not task.random then self.planner:note_end(task.seed) end
  self.pointer = self.pointer or result.pointer
  self.planner.has_controls = self.pointer or next(self.keys) ~= nil
  self.ticks, self.replayed = self.ticks + result.ticks, self.replayed + result.replayed
  self.tick_seconds = self.tick_seconds + result.seconds
  local charge = math.max(result.ticks, LEAST_CHARGE) + result.overruns * OVERRUN_CHARGE
  self.charged = self.charged - task.ticks + charge
end

---@private
---@return boolean issued
function Search:issue()
  local left = (self.limits.ticks or math.maxinteger) - self.charged
  if left <= 0 then return false end
  local task, parent = self.planner:task(self.issued + 1, left)
  if not task then return false end
  task.players = self.players
  task.seconds = self.limits.seconds and self.deadline - system.clock()
  self.issued, self.charged = task.number, self.charged + task.ticks
  self.pending[task.number] = { task = task, parent = parent }
  self.pool:assign(task.number, "explore.play", self.settings, task)
  return true
end

---Issues and takes all that it may.
---@private
function Search:dispatch()
  while true do
    local issued = false
    local ahead = self.taken == 0 and 1 or math.min(4 + self.issued // 16, MOST_AHEAD)
    if self.issued - self.taken < ahead or self.taken > 0 and not self.limits.ticks then
      if not self.pool:has_room() then return end
      issued = self:issue()
    end
    if not issued then
      local oldest = self.pending[self.taken + 1]
      if not (self.limits.ticks and oldest and oldest.result) then return end
      self:take(self.taken + 1)
    end
  end
end

---@private
function Search:receive()
  local number, reply = self.pool:collect()
  if not (number and reply) then return end
  if reply.failure then
    self.failure = self.failure or not system.signal() and reply.failure or nil
    return
  end
  self.pending[number].result = reply.value
  if self.limits.ticks then return end
  -- The worker need not wait while its result is sorted in.
  if self.taken > 0 and not self.stopping then self:issue() end
  self:take(number)
end

---Searches until the limit, a signal, or the failure of a worker.
---@param show fun() is called every now and then
---@return wits.Failure?
function Search:run(show)
  while not (self.failure or system.signal() or system.clock() >= self.deadline) do
    self:dispatch()
    if not self.pool:is_busy() then break end
    self:receive()
    show()
  end
  self.stopping = true
  local last_call = system.clock() + GRACE
  while self.pool:is_busy() and system.clock() < last_call do
    self:receive()
  end
  self.pool:dismiss "busy"
  for number = self.taken + 1, self.issued do
    if self.pending[number] and self.pending[number].result then self:take(number) end
  end
  return self.failure
end

return Search
