-- Work that runs the past again, a little at a time. Between its turns the run is where the user
-- left it.
local system = require "wits.os.system"

---@class wits.Background
---@field player wits.Player
---@field log wits.InputLog the one that it works on
---@field done? boolean
---@field private work function a coroutine
---@field private moment? wits.Moment where it last left off
---@field private deadline number
---@field private overhead number seconds that it took to get there and back
local Background = {}
Background.__index = Background

---@param timeline wits.Timeline
---@param work fun(background: wits.Background) it has to call `seek` or `pause` often
---@return wits.Background
function Background.new(timeline, work)
  local self = { player = timeline.player, log = timeline:log(), overhead = 0 }
  self.work = coroutine.wrap(function()
    work(self)
    self.done = true
  end)
  return setmetatable(self, Background)
end

---In a large run, a turn lasts at least as long as getting there and back does.
---@param seconds number
function Background:take_turn(seconds)
  local player, start, worked = self.player, system.clock(), 0
  player:detour(function()
    if self.moment then player:seek(self.log, self.moment) end
    local began = system.clock()
    self.deadline = began + math.max(seconds, self.overhead)
    self.work()
    worked, self.moment = system.clock() - began, player:moment()
    if not self.done then player:checkpoint() end
  end)
  self.overhead = system.clock() - start - worked
end

---Ends the turn if its time is up.
function Background:pause()
  if system.clock() >= self.deadline then coroutine.yield() end
end

---The moment after the log's next entry, or else after its next step.
---@return wits.Moment
function Background:next_moment()
  local here = self.player:moment()
  local entry = self.log.entries[here.count + 1]
  if entry and entry.step <= here.step then return self.log:moment(here.step, here.count + 1) end
  return self.log:moment(here.step + 1, here.count)
end

---@param goal wits.Moment
---@return boolean
function Background:is_before(goal)
  local here = self.player:moment()
  return here.step < goal.step or here.count < goal.count
end

---Goes to a moment, over as many turns as that takes.
---@param goal wits.Moment
function Background:seek(goal)
  local player, log = self.player, self.log
  player:seek(log, player.snapshots:before(log, goal) or log:arrival(0))
  while self:is_before(goal) do
    self:pause()
    player:run_to(self:next_moment())
  end
end

return Background
