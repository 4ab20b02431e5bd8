-- The states that one agent has been in along a take, pieced together from its own history as each
-- snapshot has it. Where a history does not reach the last look, the ticks between run again.
local system = require "wits.os.system"

local SHORTEST_HISTORY = 16 -- transitions that even an agent in a crowd remembers
local PATIENCE = 0.008 -- seconds of running again, after which the rest waits for the next frame
local LONGEST_BLIND = 120 -- steps, after which the snapshots in between are worth a look

---@alias wits.Stripe { step: integer, state: string? } from that step on; no state if none is known

---@class wits.Band
---@field id integer
---@field take wits.Take
---@field stripes wits.Stripe[]
---@field reached integer the last step that it knows of
---@field private tick integer likewise
---@field private stride? integer steps between looks, while it fills a gap
---@field private has_changed? boolean whether it has seen a transition
local Band = {}
Band.__index = Band

---@param take wits.Take
---@param id integer
---@return wits.Band
function Band.new(take, id)
  return setmetatable({ take = take, id = id, stripes = {}, reached = -1, tick = -1 }, Band)
end

---@private
function Band:add(step, state)
  local last = self.stripes[#self.stripes]
  if last and last.state == state then return end
  table.insert(self.stripes, { step = math.max(step, last and last.step or 0), state = state })
end

---Whether the agent may have forgotten transitions that it made since the last look.
---@private
---@param life wits.Biography?
function Band:has_gap(life)
  return life and #life.history >= SHORTEST_HISTORY and life.history[1].tick > self.tick
end

---@private
---@param session wits.Session
---@return boolean learnt false if it has to look at an earlier step first
function Band:look(session)
  local life, take = session:ask("biography", self.id), self.take ---@type wits.Biography?
  local distance = session.status.steps - self.reached
  if distance > 1 and self:has_gap(life) then
    self.stride = math.min(distance // 2, SHORTEST_HISTORY)
    return false
  end
  local oldest, last = life and life.history[1], self.stripes[#self.stripes]
  if not (life and life.states[1]) then
    self:add(session.status.steps, nil)
  elseif not oldest then
    self:add(take:step_of(math.max(life.since, 0)), life.states[1])
  elseif oldest.tick > self.tick and not (self.has_changed or last and last.state) then
    self:add(self.reached + 1, oldest.from)
  end
  for _, change in ipairs(life and life.history or {}) do
    if change.tick >= self.tick then self:add(take:step_of(change.tick), change.to) end
  end
  self.has_changed = self.has_changed or oldest ~= nil
  self.reached, self.tick = session.status.steps, session.status.ticks
  return true
end

---Runs up to a step again, and looks often enough to miss nothing.
---@private
---@param timeline wits.Timeline
---@param goal integer
---@param deadline number
---@return boolean done
function Band:fill_gap(timeline, goal, deadline)
  while self.reached < goal do
    timeline.player:seek(self.take, self.take:arrival(math.min(self.reached + self.stride, goal)))
    if self:look(timeline.session) and system.clock() > deadline then
      timeline.player:keep()
      return false
    end
  end
  return true
end

---Learns what the run has got to since the last call.
---@param timeline wits.Timeline
function Band:update(timeline)
  local session, player, ahead = timeline.session, timeline.player, {}
  for _, kept in ipairs(player.snapshots.list) do
    if kept.step > self.reached then table.insert(ahead, kept) end
  end
  local now, deadline = session.status.steps, system.clock() + PATIENCE
  local is_whole = true
  if
    ahead[1]
    and (now < self.reached or math.max(now, ahead[#ahead].step) > self.reached + LONGEST_BLIND)
  then
    player:aside(function()
      for _, kept in ipairs(ahead) do
        player:seek(self.take, kept)
        is_whole = self:look(session) or self:fill_gap(timeline, kept.step, deadline)
        if not is_whole then return end
      end
    end)
  end
  if is_whole and now > self.reached and not self:look(session) then
    player:aside(function() self:fill_gap(timeline, now, deadline) end)
  end
end

return Band
