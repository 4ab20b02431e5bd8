-- The states that one agent has been in along a take, pieced together from its own history as each
-- snapshot has it.

local LONGEST_BLIND = 120 -- steps, after which the snapshots in between are worth a look

---@alias wits.Stripe { step: integer, state: string? } from that step on; no state if none is known

---@class wits.Band
---@field id integer
---@field take wits.Take
---@field stripes wits.Stripe[]
---@field reached integer the last step that it knows of
---@field private tick integer likewise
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

---@private
---@param session wits.Session
function Band:look(session)
  local life, take = session:ask("biography", self.id), self.take ---@type wits.Biography?
  local oldest, last = life and life.history[1], self.stripes[#self.stripes]
  if not (life and life.states[1]) then
    self:add(session.status.steps, nil)
  elseif not oldest then
    self:add(take:step_of(math.max(life.since, 0)), life.states[1])
  elseif oldest.tick > self.tick and (self.has_changed or not (last and last.state)) then
    self:add(self.reached + 1, not self.has_changed and oldest.from or nil)
  end
  for _, change in ipairs(life and life.history or {}) do
    if change.tick >= self.tick then self:add(take:step_of(change.tick), change.to) end
  end
  self.has_changed = self.has_changed or oldest ~= nil
  self.reached, self.tick = session.status.steps, session.status.ticks
end

---Learns what the run has got to since the last call.
---@param timeline wits.Timeline
function Band:update(timeline)
  local session, player, ahead = timeline.session, timeline.player, {}
  for _, kept in ipairs(player.snapshots.list) do
    if kept.step > self.reached then table.insert(ahead, kept) end
  end
  local now = session.status.steps
  if
    ahead[1]
    and (now < self.reached or math.max(now, ahead[#ahead].step) > self.reached + LONGEST_BLIND)
  then
    player:aside(function()
      for _, kept in ipairs(ahead) do
        player:seek(self.take, kept)
        self:look(session)
      end
    end)
  end
  if now > self.reached then self:look(session) end
end

return Band
