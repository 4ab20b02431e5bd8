-- Brings a run to any moment of a log: from the nearest snapshot, or else from the start, it feeds
-- the run what entered it the first time.
local Snapshots = require "wits.app.timeline.snapshots"
local InputLog = require "wits.app.timeline.input_log"
local system = require "wits.os.system"

local LONGEST_STRIDE = 30 -- steps between chances for a snapshot

---@class wits.Player
---@field log wits.InputLog
---@field count integer the entries that the run has had
---@field snapshots wits.Snapshots
---@field playing? boolean while files come from the log
---@field dirty? boolean whether the run has left the log, and has to be restored
---@field watched? boolean while the run holds a watch, which must not get into a snapshot
---@field mismatch? wits.Entry the first hash in the log that the run did not have
---@field private connection wits.Connection
local Player = {}
Player.__index = Player

---@param connection wits.Connection
---@param log wits.InputLog
---@return wits.Player
function Player.new(connection, log)
  local self = { connection = connection, log = log, count = 0, dirty = true }
  self.snapshots = Snapshots.new()
  return setmetatable(self, Player)
end

function Player:__close() self.playing = false end

---@return wits.Moment
function Player:moment() return self.log:moment(self.connection.status.steps, self.count) end

---@param path string
---@return string? content
---@return string? reason
function Player:read(path)
  local log = self.log
  local file = log:file(path, self.count) or log:file(path, #log.entries) -- `draw` may be early
  if not file then return nil, path .. ": not in the recording" end
  return file.content, file.reason
end

---Takes a snapshot, unless this moment has one.
function Player:checkpoint()
  local moment = self:moment()
  local checkpoint = self.snapshots:before(self.log, moment)
  if checkpoint and checkpoint.step == moment.step and checkpoint.count == moment.count then
    return
  end
  self.snapshots:add(self.connection, moment)
end

---@param since number when the work began
function Player:worked(since)
  if self.snapshots:worked(system.clock() - since) and not self.watched then self:checkpoint() end
end

---These steps succeeded when they were logged, so a breakdown here ends the command.
---@private
function Player:step(steps, input)
  local before = self.connection.status
  local after, problem = self.connection:step(steps, input)
  if not after then return self.connection.client.fail(assert(problem)) end
  self.log:note_progress(before, after)
end

---@private
---@param entry wits.Entry
function Player:apply(entry)
  if entry.kind == "hash" then
    if not self.mismatch and self.connection:request("hash") ~= entry.hash then
      self.mismatch = entry
    end
  elseif entry.kind == "reload" then
    local _, problem = self.connection:request("reload")
    if problem and problem.broke_down then self.connection.client.fail(problem) end
    self:step(0)
  elseif entry.kind ~= "file" then
    self:step(0, { InputLog.event_of(entry) })
  end
end

---The overruns that come next go in with the step that they belong to, so that their faults show
---after it, as they first did.
---@private
---@param goal wits.Moment
function Player:step_with_overruns(goal)
  local halts, step = {}, self.connection.status.steps
  while self.count < goal.count do
    local entry = self.log.entries[self.count + 1]
    if entry.kind ~= "overrun" or entry.step ~= step then break end
    self.count, halts[#halts + 1] = self.count + 1, InputLog.event_of(entry)
  end
  self:step(math.min(goal.step - step, 1), halts)
end

---Runs on towards a later moment. Unless the connection is muted, it stops where the run did: at a
---fault, or a breakpoint.
---@param goal wits.Moment
function Player:run_to(goal)
  local connection, _ <close> = self.connection, self
  self.playing = true
  repeat
    local start, now, due = system.clock(), connection.status.steps, connection.status.steps
    local entry = self.count < goal.count and self.log.entries[self.count + 1]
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
  until not connection.muted and (connection.faults[1] or connection.status.steps < due)
end

---Starts a log in a new run.
---@param log wits.InputLog
function Player:load(log)
  local _ <close> = self
  self.log, self.count, self.playing = log, log.start, true
  local problem = self.connection:load(log.settings)
  if problem then self.connection.client.fail(problem) end
  self:step(0)
  self.dirty = false
  self.snapshots:prune()
  self:checkpoint()
end

---Whether running on from here is the quickest way.
---@private
---@param checkpoint wits.Checkpoint?
function Player:is_on_the_way(log, goal, checkpoint)
  if self.dirty then return false end
  local here = self:moment()
  return log:passes(here)
    and here.step <= goal.step
    and here.count <= goal.count
    and here.step >= (checkpoint and checkpoint.step or 0)
end

---Goes to a moment in silence.
---@param log wits.InputLog
---@param goal wits.Moment
function Player:seek(log, goal)
  local _ <close> = self.connection:mute()
  local checkpoint = self.snapshots:before(log, goal)
  if self:is_on_the_way(log, goal, checkpoint) then
    self.log = log
  elseif checkpoint then
    self.snapshots:restore(checkpoint, self.connection)
    self.log, self.count, self.dirty = log, checkpoint.count, false
    self:step(0)
  else
    self:load(log)
  end
  self:run_to(goal)
end

---Lets `work` take the run anywhere in silence, and then brings it back.
---@param work fun(): any
---@return any
function Player:detour(work)
  local _ <close> = self.connection:mute()
  local log, moment = self.log, self:moment()
  self:checkpoint()
  local result = work()
  self:seek(log, moment)
  return result
end

return Player
