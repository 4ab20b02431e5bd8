-- Copies of a run at some of its moments, within a budget: close together near the present, and
-- farther apart the older they are.
local system = require "wits.os.system"

local SHARE = 0.04 -- of the time spent running goes on taking them
local LEAST_WORK, MOST_WORK = 0.012, 2 -- seconds of running between two
local RECENT = 60 -- simulated seconds, within which none counts as older than another

---@class wits.Kept: wits.Moment
---@field snapshot wits.Snapshot
---@field bytes integer

---@class wits.Snapshots
---@field budget number bytes; the latest snapshot is kept even if it is larger
---@field bytes integer
---@field seconds number spent on taking them
---@field list wits.Kept[] by step
---@field private work number seconds that it would take to get here from a snapshot
---@field private cost? number seconds that one takes, smoothed so that a hiccup leaves no long gap
---@field private patience number how much work calls for the next
local Snapshots = { BUDGET = 256 * 1024 * 1024 }
Snapshots.__index = Snapshots

---@return wits.Snapshots
function Snapshots.new()
  local self = { budget = Snapshots.BUDGET, bytes = 0, seconds = 0, list = {} }
  self.work, self.patience = 0, 0
  return setmetatable(self, Snapshots)
end

---@private
function Snapshots:remove(position)
  local kept = table.remove(self.list, position)
  self.bytes = self.bytes - kept.bytes
  kept.snapshot:free()
end

---@param take? wits.Take whose snapshots stay
function Snapshots:prune(take)
  for position = #self.list, 1, -1 do
    if not (take and take:passes(self.list[position])) then self:remove(position) end
  end
end

---The one whose going leaves the smallest gap for its distance from the present and from the end.
---@private
---@param present wits.Kept
---@param recent number steps
---@return integer position
function Snapshots:least_missed(present, recent)
  local list, best, least = self.list, nil, nil
  for position, kept in ipairs(list) do
    local before, after = list[position - 1], list[position + 1]
    local age = math.min(math.abs(present.step - kept.step), list[#list].step - kept.step)
    local loss = before and after and (after.step - before.step) / math.max(age, recent)
    loss = loss or math.huge
    if kept ~= present and (not least or loss < least) then
      best, least = position, loss
    end
  end
  return best --[[@as integer]]
end

---@param session wits.Session
---@param moment wits.Moment where its run is
function Snapshots:add(session, moment)
  local start = system.clock()
  local snapshot, bytes = session.run:snapshot()
  if not (snapshot and bytes) then return end
  local kept = { step = moment.step, count = moment.count, last = moment.last }
  kept.snapshot, kept.bytes = snapshot, bytes
  local position = #self.list + 1
  while position > 1 and self.list[position - 1].step > kept.step do
    position = position - 1
  end
  table.insert(self.list, position, kept)
  self.bytes = self.bytes + bytes
  while self.bytes > self.budget and #self.list > 1 do
    self:remove(self:least_missed(kept, RECENT / session.status.tick))
  end
  local cost = system.clock() - start
  self.seconds, self.work = self.seconds + cost, 0
  self.cost = self.cost and self.cost + (math.min(cost, 2 * self.cost) - self.cost) / 4 or cost
  self.patience = math.max(LEAST_WORK, math.min(self.cost / SHARE, MOST_WORK))
end

---@param seconds number spent on running
---@return boolean due whether it is time for a snapshot
function Snapshots:worked(seconds)
  self.work = self.work + seconds
  return self.work >= self.patience
end

---@param kept wits.Kept
---@param session wits.Session
function Snapshots:restore(kept, session)
  session.run:restore(kept.snapshot)
  self.work = 0
end

---The latest from which a take gets to a moment.
---@param take wits.Take
---@param goal wits.Moment
---@return wits.Kept?
function Snapshots:before(take, goal)
  for position = #self.list, 1, -1 do
    local kept = self.list[position]
    if kept.step <= goal.step and kept.count <= goal.count and take:passes(kept) then
      return kept
    end
  end
end

return Snapshots
