-- Brings a run to any moment of a take: from the nearest snapshot, or else from the start, it feeds
-- the run what entered it the first time.
local Snapshots = require "wits.app.timeline.snapshots"
local Take = require "wits.app.timeline.input_log"
local log = require "wits.app.cli.log"
local system = require "wits.os.system"

local LONGEST_STRIDE = 30 -- steps between chances for a snapshot

---@class wits.Player
---@field take wits.Take
---@field count integer the entries that the run has had
---@field snapshots wits.Snapshots
---@field playing? boolean while files come from the take
---@field spoilt? boolean whether the run has left the take, and has to be restored
---@field mismatch? integer the first step at which a hash was not the one in the take
---@field private session wits.Session
local Player = {}
Player.__index = Player

---@param session wits.Session
---@param take wits.Take
---@return wits.Player
function Player.new(session, take)
  local self = { session = session, take = take, count = 0, spoilt = true }
  self.snapshots = Snapshots.new()
  return setmetatable(self, Player)
end

function Player:__close() self.playing = false end

---@return wits.Moment
function Player:moment() return self.take:moment(self.session.status.steps, self.count) end

---@param path string
---@return string? content
---@return string? reason
function Player:read(path)
  local take = self.take
  local file = take:file(path, self.count) or take:file(path, #take.entries) -- `draw` may be early
  if not file then return nil, path .. ": not in the recording" end
  return file.content, file.reason
end

---Takes a snapshot, unless this moment has one.
function Player:keep()
  local moment = self:moment()
  local kept = self.snapshots:before(self.take, moment)
  if kept and kept.step == moment.step and kept.count == moment.count then return end
  self.snapshots:add(self.session, moment)
end

---@param since number when the work began
function Player:worked(since)
  if self.snapshots:worked(system.clock() - since) then self:keep() end
end

---What once went well has no way back if it now breaks down.
---@private
function Player:step(steps, input)
  local before = self.session.status
  local after, problem = self.session:step(steps, input)
  if not after then return log.fail(problem) end
  self.take:witness(before, after)
end

---@private
---@param entry wits.Entry
function Player:apply(entry)
  if entry.kind == "hash" then
    if not self.mismatch and self.session:ask("hash") ~= entry.hash then
      self.mismatch = entry.step
    end
  elseif entry.kind == "reload" then
    self.session:demand("reload")
    self:step(0)
  elseif entry.kind ~= "file" then
    self:step(0, { Take.event_of(entry) })
  end
end

---The overruns that come next go in with the step that they belong to, so that their faults show
---after it, as they first did.
---@private
---@param goal wits.Moment
function Player:step_with_overruns(goal)
  local halts, step = {}, self.session.status.steps
  while self.count < goal.count do
    local entry = self.take.entries[self.count + 1]
    if entry.kind ~= "overrun" or entry.step ~= step then break end
    self.count, halts[#halts + 1] = self.count + 1, Take.event_of(entry)
  end
  self:step(math.min(goal.step - step, 1), halts)
end

---Runs on towards a later moment. Unless the session is quiet, it stops where the run did: at a
---fault, or a breakpoint.
---@param goal wits.Moment
function Player:run_to(goal)
  local session, _ <close> = self.session, self
  self.playing = true
  repeat
    local start, now, due = system.clock(), session.status.steps, session.status.steps
    local entry = self.count < goal.count and self.take.entries[self.count + 1]
    if entry and entry.step == now and entry.kind == "overrun" then
      self:step_with_overruns(goal)
    elseif entry and entry.step <= now then
      self.count = self.count + 1
      self:apply(entry)
    elseif now < goal.step then
      due = math.min(entry and entry.step or goal.step, now + LONGEST_STRIDE)
      self:step(due - now)
    else
      return
    end
    self:worked(start)
  until not session.quiet and (session.faults[1] or session.status.steps < due)
end

---Starts a take in a new run.
---@param take wits.Take
function Player:load(take)
  local _ <close> = self
  self.take, self.count, self.playing = take, take.start, true
  local problem = self.session:load(take.settings)
  if problem then log.fail(problem) end
  self:step(0)
  self.spoilt = false
  self.snapshots:prune()
  self:keep()
end

---Whether running on from here is the quickest way.
---@private
---@param kept wits.Kept?
function Player:is_on_the_way(take, goal, kept)
  if self.spoilt then return false end
  local here = self:moment()
  return take:passes(here)
    and here.step <= goal.step
    and here.count <= goal.count
    and here.step >= (kept and kept.step or 0)
end

---Goes to a moment in silence.
---@param take wits.Take
---@param goal wits.Moment
function Player:seek(take, goal)
  local _ <close> = self.session:hush()
  local kept = self.snapshots:before(take, goal)
  if self:is_on_the_way(take, goal, kept) then
    self.take = take
  elseif kept then
    self.snapshots:restore(kept, self.session)
    self.take, self.count, self.spoilt = take, kept.count, false
    self:step(0)
  else
    self:load(take)
  end
  self:run_to(goal)
end

---Lets `errand` take the run anywhere in silence, and then brings it back.
---@param errand fun(): any
---@return any
function Player:aside(errand)
  local _ <close> = self.session:hush()
  local take, moment = self.take, self:moment()
  self:keep()
  local result = errand()
  self:seek(take, moment)
  return result
end

return Player
