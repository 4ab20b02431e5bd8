-- Finds tree actions that keep being aborted, and never or hardly ever get to their end.
local actions = require "wits.debug.actions"
local bytecode = require "wits.reload.bytecode"
local misuse = require "wits.misuse"
local outline = require "wits.machine.outline"

local IN_A_ROW = 5 -- aborts of one agent's action, with no end between them
local FOR_EACH_END = 20 -- aborts among all agents, beyond which an end is the exception
local FOR_EVER = 600 -- seconds; a longer wait is not meant to run out
local MOST_FRAMES = 20

---What became of one action of one tree, among all agents.
---@class wits.ActionTally
---@field node wits.NodeOutline
---@field state wits.State
---@field ends integer
---@field aborts integer
---@field causes table<string, integer>
---@field streaks table<integer, integer> aborts since the last end, by agent
---@field starved? boolean whether a streak has been long enough
---@field endless? boolean whether it is meant to run until it is aborted

---@class wits.Starvation
---@field private internals wits.Internals
---@field private tallies table<wits.State, table<integer, wits.ActionTally>>
---@field private list wits.ActionTally[]
---@field private leaving table<integer, wits.ActionTally[]> by agent, until its transition is known
---@field private returns table<function, boolean>
local Starvation = {}
Starvation.__index = Starvation

---@param internals wits.Internals
---@return wits.Starvation
function Starvation.new(internals)
  local self = { internals = internals, tallies = {}, list = {}, leaving = {} }
  self.returns = setmetatable({}, { __mode = "k" })
  return setmetatable(self, Starvation)
end

---Whether one of a coroutine's calls is to a function with no way out, as with `while true`.
---@private
---@param thread thread
function Starvation:loops_for_ever(thread)
  local returns = self.returns
  for level = 0, MOST_FRAMES do
    local frame = debug.getinfo(thread, level, "Sf")
    if not frame then return false end
    if frame.what ~= "C" and returns[frame.func] == nil then
      returns[frame.func] = bytecode.can_return(bytecode.read(string.dump(frame.func)))
    end
    if returns[frame.func] == false then return true end
  end
  return false
end

---Call it as the action is aborted, while its coroutine still waits.
---@private
---@param agent wits.Agent
---@param state wits.State
---@param node integer
function Starvation:is_endless(agent, state, node)
  local core = self.internals.core
  local mind = assert(core.view_mind(agent))
  for _, visit in ipairs(mind) do
    local is_there = self.internals.machines.list[mind.machine].states[visit.state] == state
    for _, pause in ipairs(is_there and visit.pauses or {}) do
      if pause.node == node then
        local is_long = (pause.left or math.huge) * core.status().tick > FOR_EVER
        if not pause.coroutine then return false end -- loaded from a save, and yet to start again
        return is_long and not (pause.event or pause.sense) or self:loops_for_ever(pause.coroutine)
      end
    end
  end
  return false
end

---@private
---@param state wits.State
---@param node integer
---@return wits.ActionTally
function Starvation:tally_of(state, node)
  local of_state = self.tallies[state] or {}
  if not of_state[node] then
    local tally = { state = state, ends = 0, aborts = 0, causes = {}, streaks = {} }
    self.tallies[state], of_state[node], tally.node = of_state, tally, actions.nodes_of(state)[node]
    table.insert(self.list, tally)
  end
  return of_state[node]
end

---@param tally wits.ActionTally
---@param cause string
local function blame(tally, cause) tally.causes[cause] = (tally.causes[cause] or 0) + 1 end

---@private
---@param tally wits.ActionTally
---@param record wits.Record
function Starvation:note_abort(tally, record)
  local id = record.agent
  local streak = (tally.streaks[id] or 0) + 1
  tally.aborts, tally.streaks[id] = tally.aborts + 1, streak
  tally.starved = tally.starved or streak >= IN_A_ROW
  if record.cause > 0 then
    local nodes = actions.nodes_of(tally.state)
    return blame(tally, outline.describe_abort(nodes, record.node, record.cause))
  end
  self.leaving[id] = self.leaving[id] or {}
  table.insert(self.leaving[id], tally)
end

---A state's actions are aborted before the transition that leaves it is recorded.
---@private
---@param record wits.Record
function Starvation:note_transition(record)
  for _, tally in ipairs(self.leaving[record.agent] or {}) do
    local event = record.event and (" on '%s'"):format(record.event) or ""
    blame(tally, ("the agent went to state '%s'%s"):format(record.to, event))
  end
  self.leaving[record.agent] = nil
end

---@param record wits.Record of any kind
---@param agent wits.Agent
---@param machine wits.Blueprint
function Starvation:note(record, agent, machine)
  if record.kind == "transition" then return self:note_transition(record) end
  local state = record.kind ~= "action" and record.node and machine.by_name[record.state]
  if not state then return end
  local tally = self:tally_of(state, record.node)
  if record.kind ~= "abort" then
    tally.ends, tally.streaks[record.agent] = tally.ends + 1, nil
  elseif not tally.endless and agent:exists() then
    tally.endless = self:is_endless(agent, state, record.node)
    self:note_abort(tally, record)
  end
end

---@param tally wits.ActionTally
---@return string
local function describe_cause(tally)
  local causes, commonest = tally.causes, "its state was restarted"
  for _, cause in ipairs(misuse.keys(causes)) do
    if causes[cause] > (causes[commonest] or 0) then commonest = cause end
  end
  return (causes[commonest] == tally.aborts and "always because " or "mostly because ") .. commonest
end

---@param report wits.Reporter
function Starvation:report(report)
  for _, tally in ipairs(self.list) do
    if tally.starved and not tally.endless and tally.aborts >= FOR_EACH_END * tally.ends then
      local ends = tally.ends == 0 and "never ended"
        or tally.ends == 1 and "ended only once"
        or ("ended only %d times"):format(tally.ends)
      report(
        "advice",
        tally.node.where or tally.state.where,
        "action '%s' in state '%s' is starved: it %s, and was aborted %d times, %s",
        tally.node.label,
        tally.state.name,
        ends,
        tally.aborts,
        describe_cause(tally)
      )
    end
  end
end

return Starvation
