-- Decides what to play next: on from a moment in the archive, a long wait, or another seed.
local Archive = require "wits.app.explore.archive"

local random = math.random

local NEW_SEEDS, WAITS = 0.08, 0.15 -- shares of the tasks, and of the ticks, if there are controls
-- Shares of a stale search's ticks: at the moment of a late advance, which dwindles, and beyond it.
local AT_ADVANCE, BEYOND_ADVANCE = 0.15, 0.4
local TASK, FIRST_WAIT = 2000, 12000 -- ticks
local PATIENCE, MOST_STRETCH = 6000, 16 -- stale ticks for each step of the stretch, and its limit
local YOUTH = 50000 -- ticks before any stretch
local CROWD = 32 -- agents; a search of more is never stretched, as going back costs it little
local FIRST_AUDITS, BETWEEN_AUDITS = 16, 32 -- tasks
local SHORT_RUN, WAIT, LONGEST_RUN = 20, 90, 3600 -- seconds

---@class wits.Task
---@field number integer
---@field seed integer
---@field way wits.Leg[] to where it starts
---@field ticks integer
---@field input? string to play first
---@field random? integer seeds the bots; without it, the task is one wait
---@field stretch? integer how many times longer than usual its lines may be
---@field brief? boolean whether they are to be very short instead
---@field probes? boolean whether to look for players, if none is there
---@field audits? boolean whether to check that the properties change nothing
---@field players? wits.Players
---@field seconds? number that it may take

---@class wits.Planner
---@field has_controls? boolean
---@field seeds_tried integer
---@field private archive wits.Archive
---@field private seeds integer[]? nil for all from 1
---@field private own_seed integer the scene's, which changes places with 1
---@field private has_properties boolean
---@field private tick number seconds
---@field private credit number ticks that may be spent on waiting
---@field private brief_credit number and on brief lines
---@field private advances integer the archive's, at the last task
---@field private stale integer ticks that were planned; each advance halves them
---@field private age integer all ticks that were planned
---@field private most_stretch integer
---@field private runs integer from the start
---@field private waits integer
---@field private lengths table<integer, number> of the longest run with each seed of a list
local Planner = {}
Planner.__index = Planner

---@param archive wits.Archive
---@param seeds integer[]?
---@param scene wits.Survey
---@return wits.Planner
function Planner.new(archive, seeds, scene)
  local self = { archive = archive, seeds = seeds, tick = scene.tick, runs = 0, waits = 0 }
  self.own_seed, self.has_properties = scene.seed or 1, scene.has_properties
  self.lengths, self.seeds_tried, self.credit, self.brief_credit = {}, 0, 0, 0
  self.advances, self.stale, self.age = 0, 0, 0
  self.most_stretch = scene.agents > CROWD and 1 or MOST_STRETCH
  math.randomseed(seeds and seeds[1] or 1)
  return setmetatable(self, Planner)
end

---1, 1, 2, 1, 1, 2, 4, ...: Luby's sequence, which spends as long on runs of each length.
---@param n integer
---@return integer
local function luby(n)
  local power = 1
  while 2 * power <= n do
    power = 2 * power
  end
  return n == 2 * power - 1 and power or luby(n - power + 1)
end

---@private
---@param seconds number
---@return integer
function Planner:ticks_in(seconds) return math.ceil(math.min(seconds, LONGEST_RUN) / self.tick) end

---@private
---@return integer
function Planner:next_seed()
  self.runs = self.runs + 1
  self.seeds_tried = math.min(self.runs, self.seeds and #self.seeds or self.runs)
  if self.seeds then return self.seeds[(self.runs - 1) % #self.seeds + 1] end
  return self.runs == 1 and self.own_seed or self.runs == self.own_seed and 1 or self.runs
end

---With no controls, a seed has just one line of play. When the seeds run out, they go on longer.
---@private
---@return table? task none once all have ended
function Planner:unattended()
  for _ = 1, self.seeds and #self.seeds or 1 do
    local seed = self:next_seed()
    local before = self.lengths[seed] or 0
    if before < LONGEST_RUN then
      local seconds = math.max(SHORT_RUN * luby(self.runs), 4 * before)
      self.lengths[seed] = self.seeds and seconds
      return { seed = seed, way = {}, ticks = self:ticks_in(seconds) }
    end
  end
end

---@param seed integer whose line has ended with nobody playing
function Planner:note_end(seed) self.lengths[seed] = self.seeds and math.huge end

---While progress shows, short lines follow it up best. Once it stops, what is left to find builds
---up unseen, and so only within one line. Longer lines also spend less on going back.
---@private
---@return integer
function Planner:stretch()
  if #self.archive.advances > self.advances then
    self.advances, self.stale = #self.archive.advances, self.stale // 2
  end
  if self.age < YOUTH then return 1 end
  return math.min(1 + self.stale // PATIENCE, self.most_stretch)
end

---What can be done only just after an advance takes many brief lines.
---@private
---@param group wits.CellGroup
---@return table task
---@return wits.LineOfPlay parent
function Planner:at_advance(group)
  local line, step = group.first.line, group.first.step
  local task = { seed = line.seed, way = Archive.way_to(line, step), ticks = TASK // 2 }
  task.random, task.brief, self.brief_credit = random(0), true, self.brief_credit - task.ticks
  return task, line
end

---@private
---@return table task
---@return wits.LineOfPlay? parent
function Planner:attended()
  local stretch = self:stretch()
  local advance = stretch > 1 and self.archive:late_advance() or nil
  if advance and self.brief_credit > 0 then return self:at_advance(advance) end
  local cell = self.archive:choose(advance and random() < BEYOND_ADVANCE and advance or nil)
  local task = { ticks = TASK * stretch, stretch = stretch, random = random(0), way = {} }
  self.stale = self.stale + task.ticks
  local brief_share = advance and AT_ADVANCE * math.sqrt(PATIENCE / self.stale) or 0
  self.brief_credit = self.brief_credit + brief_share * task.ticks
  if not cell or random() < NEW_SEEDS * math.sqrt(stretch) then
    -- What led far with one seed may well do so with another.
    task.seed, task.ticks = self:next_seed(), task.ticks // 2
    if cell and random(2) == 1 then
      task.input, task.ticks = Archive.input_to(cell.line, cell.step), task.ticks + cell.step
    end
    return task
  end
  task.seed, task.way = cell.line.seed, Archive.way_to(cell.line, cell.step)
  self.credit = self.credit + WAITS * task.ticks
  if self.credit > 0 then
    self.waits = self.waits + 1
    task.random, task.ticks = nil, self:ticks_in(WAIT * luby(self.waits))
    self.credit = self.credit - task.ticks
  end
  return task, cell.line
end

---The first task learns the controls, and the second leaves the scene alone for a long time.
---@param number integer
---@param left number ticks
---@return wits.Task?
---@return wits.LineOfPlay? parent
function Planner:task(number, left)
  local task, parent
  if number == 1 then
    task = { seed = self:next_seed(), way = {}, ticks = TASK // 4, random = 1 }
  elseif number == 2 then
    local ticks = math.min(FIRST_WAIT, left // 4 + 1)
    task = { seed = self.seeds and self.seeds[1] or self.own_seed, way = {}, ticks = ticks }
  elseif self.has_controls then
    task, parent = self:attended()
  else
    task = self:unattended()
  end
  if not task then return nil end
  task.number, task.ticks = number, math.tointeger(math.min(task.ticks, left))
  self.age = self.age + task.ticks
  task.probes = task.random and number % 4 == 1
  local is_early = number <= (task.random and FIRST_AUDITS or 3) -- a wait is long to play again
  task.audits = self.has_properties and (is_early or number % BETWEEN_AUDITS == 0)
  return task, parent
end

return Planner
