-- Copies of a run at some of its moments, within a budget: close together near the present, and
-- farther apart the older they are.
local system = require "wits.os.system"

local SHARE = 0.04 -- of the time spent running goes on taking them
local LEAST_WORK, MOST_WORK = 0.012, 2 -- seconds of running between two
local RECENT = 60 -- simulated seconds, within which none counts as older than another

---@class wits.Checkpoint: wits.Moment
---@field snapshot wits.Snapshot
---@field bytes integer

---@class wits.Snapshots
---@field budget number bytes; the latest snapshot is kept even if it is larger
---@field bytes integer
---@field seconds number spent on taking them
---@field list wits.Checkpoint[] by step
---@field private work number seconds that it would take to get here from a snapshot
---@field private cost? number seconds that one takes, smoothed so that a hiccup leaves no long gap
---@field private interval number how much work calls for the next
local Snapshots = { BUDGET = 256 * 1024 * 1024 }
Snapshots.__index = Snapshots

---@return wits.Snapshots
function Snapshots.new()
  local self = { budget = Snapshots.BUDGET, bytes = 0, seconds = 0, list = {} }
  self.work, self.interval = 0, 0
  return setmetatable(self, Snapshots)
end

---@private
function Snapshots:remove(position)
  local checkpoint = table.remove(self.list, position)
  self.bytes = self.bytes - checkpoint.bytes
  checkpoint.snapshot:free()
end

---@param log? wits.InputLog whose snapshots stay
function Snapshots:prune(log)
  for position = #self.list, 1, -1 do
    if not (log and log:passes(self.list[position])) then self:remove(position) end
  end
end

---The snapshot to drop: the one that leaves the smallest gap, relative to its age.
---@private
---@param present wits.Checkpoint
---@param recent number steps
---@return integer position
function Snapshots:least_missed(present, recent)
  local list, best, least = self.list, nil, nil
  for position, checkpoint in ipairs(list) do
    local before, after = list[position - 1], list[position + 1]
    local age =
      math.min(math.abs(present.step - checkpoint.step), list[#list].step - checkpoint.step)
    local loss = before and after and (after.step - before.step) / math.max(age, recent)
    loss = loss or math.huge
    if checkpoint ~= present and (not least or loss < least) then
      best, least = position, loss
    end
  end
  return best --[[@as integer]]
end

---@param connection wits.Connection
---@param moment wits.Moment where its run is
function Snapshots:add(connection, moment)
  local start = system.clock()
  local snapshot, bytes = connection.run:snapshot()
  if not (snapshot and bytes) then return end
  local checkpoint = { step = moment.step, count = moment.count, last = moment.last }
  checkpoint.snapshot, checkpoint.bytes = snapshot, bytes
  local position = #self.list + 1
  while position > 1 and self.list[position - 1].step > checkpoint.step do
    position = position - 1
  end
  table.insert(self.list, position, checkpoint)
  self.bytes = self.bytes + bytes
  while self.bytes > self.budget and #self.list > 1 do
    self:remove(self:least_missed(checkpoint, RECENT / connection.status.tick))
  end
  local cost = system.clock() - start
  self.seconds, self.work = self.seconds + cost, 0
  self.cost = self.cost and self.cost + (math.min(cost, 2 * self.cost) - self.cost) / 4 or cost
  self.interval = math.max(LEAST_WORK, math.min(self.cost / SHARE, MOST_WORK))
end

---@param seconds number spent on running
---@return boolean due whether it is time for a snapshot
function Snapshots:worked(seconds)
  self.work = self.work + seconds
  return self.work >= self.interval
end

---@param checkpoint wits.Checkpoint
---@param connection wits.Connection
function Snapshots:restore(checkpoint, connection)
  connection.run:restore(checkpoint.snapshot)
  self.work = 0
end

---The latest snapshot from which replaying the log reaches the moment.
---@param log wits.InputLog
---@param goal wits.Moment
---@return wits.Checkpoint?
function Snapshots:before(log, goal)
  for position = #self.list, 1, -1 do
    local checkpoint = self.list[position]
    if
      checkpoint.step <= goal.step
      and checkpoint.count <= goal.count
      and log:passes(checkpoint)
    then
      return checkpoint
    end
  end
end

return Snapshots
