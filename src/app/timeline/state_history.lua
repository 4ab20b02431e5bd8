-- The states and tree actions of one agent along a log, pieced together from its own history as
-- each snapshot has it. Where a history does not reach the last look, the ticks between run again.
local system = require "wits.os.system"

local LONGEST_STRIDE = 16 -- steps, as even an agent in a crowd remembers that many transitions
local TIME_SLICE = 0.008 -- seconds of running again, after which the rest waits for the next frame
local LONGEST_BLIND = 120 -- steps, after which the snapshots in between are worth a look

---@alias wits.StateSpan { step: integer, state: string? } or action; nil if unknown

---@class wits.StateHistory
---@field id integer
---@field log wits.InputLog
---@field spans wits.StateSpan[]
---@field reached integer the last step that it knows of
---@field private tick integer likewise
---@field private stride? integer steps between looks, while it fills a gap
local StateHistory = {}
StateHistory.__index = StateHistory

---@param log wits.InputLog
---@param id integer
---@return wits.StateHistory
function StateHistory.new(log, id)
  return setmetatable({ log = log, id = id, spans = {}, reached = -1, tick = -1 }, StateHistory)
end

---@private
function StateHistory:add(step, state)
  local last = self.spans[#self.spans]
  if last and last.state == state then return end
  table.insert(self.spans, { step = math.max(step, last and last.step or 0), state = state })
end

---@private
---@param connection wits.Connection
---@return boolean learnt false if it has to look at an earlier step first
function StateHistory:look(connection)
  local doings = connection:request("doings", self.id, self.tick) ---@type wits.Doings?
  local distance, last = connection.status.steps - self.reached, self.spans[#self.spans]
  if distance > 1 and doings and doings.whole_after > self.tick then
    self.stride = math.min(distance // 2, LONGEST_STRIDE)
    return false
  end
  if not doings then
    self:add(connection.status.steps, nil)
  elseif doings.first and not (last and last.state) then
    self:add(self.reached + 1, doings.first)
  end
  for _, change in ipairs(doings or {}) do
    self:add(self.log:step_of(math.max(change.tick, 0)), change.to)
  end
  self.reached, self.tick = connection.status.steps, connection.status.ticks
  return true
end

---Runs up to a step again, and looks often enough to miss nothing.
---@private
---@param timeline wits.Timeline
---@param goal integer
---@param deadline number
---@return boolean done
function StateHistory:fill_gap(timeline, goal, deadline)
  while self.reached < goal do
    timeline.player:seek(self.log, self.log:arrival(math.min(self.reached + self.stride, goal)))
    if self:look(timeline.connection) and system.clock() > deadline then
      timeline.player:checkpoint()
      return false
    end
  end
  return true
end

---Learns what the run has got to since the last call.
---@param timeline wits.Timeline
function StateHistory:update(timeline)
  local connection, player, ahead = timeline.connection, timeline.player, {}
  for _, checkpoint in ipairs(player.snapshots.list) do
    if checkpoint.step > self.reached then table.insert(ahead, checkpoint) end
  end
  local now, deadline = connection.status.steps, system.clock() + TIME_SLICE
  local is_whole = true
  if
    ahead[1]
    and (now < self.reached or math.max(now, ahead[#ahead].step) > self.reached + LONGEST_BLIND)
  then
    player:detour(function()
      for _, checkpoint in ipairs(ahead) do
        player:seek(self.log, checkpoint)
        is_whole = self:look(connection) or self:fill_gap(timeline, checkpoint.step, deadline)
        if not is_whole then return end
      end
    end)
  end
  if is_whole and now > self.reached and not self:look(connection) then
    player:detour(function() self:fill_gap(timeline, now, deadline) end)
  end
end

return StateHistory
