-- Finds tree actions that keep being aborted, and never or hardly ever get to their end.
local actions = require "wits.debug.actions"
local bytecode = require "wits.reload.bytecode"
local misuse = require "wits.misuse"
local outline = require "wits.machine.outline"

local IN_A_ROW = 5 -- aborts of one agent's action, with no end between them
local FOR_EACH_END = 20 -- aborts among all agents, beyond which an end is the exception
local FOR_EVER = 600 -- seconds; a longer wait is not meant to run out
local MOST_FRAMES = 20
local PROGRESS_SENSES = { held = true, arrived = true, blocked = true }
local IDLE_ORDERS = { stop = true, wander = true, flock = true }

---What became of one action of one tree, among all agents.
---@class wits.ActionTally
---@field node wits.NodeOutline
---@field state wits.State
---@field ends integer
---@field aborts integer
---@field causes table<string, integer>
---@field starved? boolean whether a streak has been long enough
---@field endless? boolean whether it loops until it is aborted

---@class wits.Starvation
---@field private internals wits.Internals
---@field private tallies table<wits.State, table<integer, wits.ActionTally>>
---@field private list wits.ActionTally[]
---@field private streaks table<integer, table<wits.ActionTally, integer>> aborts in a row, by agent
---@field private leaving table<integer, wits.ActionTally[]> by agent, until its transition is known
---@field private returns table<function, boolean>
local Starvation = {}
Starvation.__index = Starvation

---@param internals wits.Internals
---@return wits.Starvation
function Starvation.new(internals)
  local self = { internals = internals, tallies = {}, list = {}, streaks = {}, leaving = {} }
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
---@return table? pause none for an action that a save held, and that has yet to start again
function Starvation:pause_of(agent, state, node)
  local mind = assert(self.internals.core.view_mind(agent))
  local states = self.internals.machines.list[mind.machine].states
  for _, visit in ipairs(mind) do
    for _, pause in ipairs(states[visit.state] == state and visit.pauses or {}) do
      if pause.node == node and pause.coroutine then return pause end
    end
  end
end

---Whether a sense comes to hold by the agent's own movement, or by lasting for some time.
---@param sense table|function
---@return boolean
local function needs_progress(sense)
  if type(sense) ~= "table" then return false end
  for _, operand in ipairs(sense) do
    if needs_progress(operand) then return true end
  end
  return PROGRESS_SENSES[sense.kind] == true
end

---An action that only waits for something to happen loses nothing when it is aborted.
---@private
---@param agent wits.Agent
---@param pause table
---@return boolean
function Starvation:is_idle(agent, pause)
  local seconds = (pause.left or math.huge) * self.internals.core.status().tick
  if seconds <= FOR_EVER then return false end
  if not (pause.event or pause.sense) then return true end
  return IDLE_ORDERS[agent:order()] == true and not needs_progress(pause.sense)
end

---@private
---@param state wits.State
---@param node integer
---@return wits.ActionTally
function Starvation:tally_of(state, node)
  local of_state = self.tallies[state] or {}
  if not of_state[node] then
    local tally = { state = state, ends = 0, aborts = 0, causes = {} }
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
  local streaks = self.streaks[id] or {}
  self.streaks[id], streaks[tally] = streaks, (streaks[tally] or 0) + 1
  tally.aborts, tally.starved = tally.aborts + 1, tally.starved or streaks[tally] >= IN_A_ROW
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
  if record.kind == "despawn" then
    self.streaks[record.agent], self.leaving[record.agent] = nil, nil
  end
  local state = record.kind ~= "action" and record.node and machine.by_name[record.state]
  if not state then return end
  local tally = self:tally_of(state, record.node)
  if record.kind ~= "abort" then
    tally.ends = tally.ends + 1
    if self.streaks[record.agent] then self.streaks[record.agent][tally] = nil end
  elseif not tally.endless and agent:exists() then
    local pause = self:pause_of(agent, state, record.node)
    tally.endless = pause and self:loops_for_ever(pause.coroutine)
    if not (pause and self:is_idle(agent, pause)) then self:note_abort(tally, record) end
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
