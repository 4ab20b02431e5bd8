-- Agents that misbehave in a run, by flapping between a few states or by staying blocked.
local misuse = require "wits.misuse"

local identify = require("wits.core").identify

local FLAPS = 10 -- changes in a row...
local BRIEF = 0.25 -- ...each after this many seconds at most, or one think
local FEW = 4 -- ...among this many states at most
local STUCK = 3 -- seconds

---@class wits.Misbehaviour
---@field private internals wits.Internals
---@field private streaks table<integer, table<string, table>> by agent, then by the state it is in
---@field private blocked_since table<wits.Agent, number>
---@field cases table[] one for each place and kind of trouble, also by a key
local Misbehaviour = {}
Misbehaviour.__index = Misbehaviour

---@param internals wits.Internals
---@return wits.Misbehaviour
function Misbehaviour.new(internals)
  return setmetatable(
    { internals = internals, streaks = {}, blocked_since = {}, cases = {} },
    Misbehaviour
  )
end

---A finding names the first agent that misbehaved in this way, and counts the others.
---@private
---@param kind "flaps"|"blocked"
function Misbehaviour:note(kind, key, agent, where, text)
  local case = self.cases[key]
  if not case then
    case = { where = where, text = ("%s %s"):format(agent, text), agents = {}, others = -1 }
    case.kind, case.key, case.agent = kind, key, agent
    self.cases[key], self.cases[#self.cases + 1] = case, case
  end
  local id = identify(agent)
  if not case.agents[id] then case.others = case.others + 1 end
  case.agents[id] = true
end

---A quick change on a timer, as of a blinking lamp, is taken to be deliberate.
---@param edge wits.Edge?
local function is_timed(edge)
  local sense = edge and edge.sense
  return misuse.is_a(sense, "sense") and sense --[[@as wits.SenseData]].kind == "after"
end

---@param records wits.Record[]
---@return string[] names of the states that they enter, sorted
local function states_in(records)
  local entered = {}
  for _, record in ipairs(records) do
    entered[record.to] = true
  end
  return misuse.keys(entered)
end

---A streak is the latest of a series of quick changes. Each parallel region has its own.
---@param record wits.Record of a transition
---@param edge wits.Edge?
---@param agent wits.Agent
---@param machine wits.Blueprint
function Misbehaviour:note_transition(record, edge, agent, machine)
  local from, to, now = record.from, record.to, self.internals.world:time()
  if not (from and to) or from == to then return end
  local streaks = self.streaks[record.agent] or {}
  local streak = streaks[from]
  self.streaks[record.agent], streaks[from], streaks[to] = streaks, nil, nil
  if is_timed(edge) then return end
  local patience = math.max(BRIEF, 1.5 * (machine.think or 0))
  if not streak or now - streak.time > patience then streak = {} end
  streaks[to], streak.time, streak[#streak + 1] = streak, now, record
  if #streak < FLAPS then return end
  local states, began = states_in(streak), table.remove(streak, 1).tick
  if #states > FEW then return end
  local last = table.remove(states)
  local names = ("'%s' and '%s'"):format(table.concat(states, "', '"), last)
  local text = ("flaps between %s: %d changes from tick %d to %d"):format(
    names,
    FLAPS,
    began,
    record.tick
  )
  self:note(
    "flaps",
    machine.name .. names,
    agent,
    record.where or (machine.by_name[from] or machine).where,
    text
  )
end

---@param record wits.Record of any kind
---@param edge wits.Edge?
---@param agent wits.Agent
---@param machine wits.Blueprint
function Misbehaviour:note_record(record, edge, agent, machine)
  if record.kind == "transition" then self:note_transition(record, edge, agent, machine) end
  if record.kind == "despawn" then self.streaks[record.agent] = nil end
end

---@param agent? wits.Agent
---@return string where its state is defined, or else the scene
---@return string? state
function Misbehaviour:place_of(agent)
  local index = agent and self.internals.core.machine_of(agent)
  local state = agent
    and index
    and self.internals.machines.list[index + 1].machine.by_name[agent:state()]
  if not state then return self.internals.scene.name .. ":1" end
  return state.where, state.name
end

---Call a few times a second.
function Misbehaviour:look_for_blocked()
  local world, earlier = self.internals.world, self.blocked_since
  self.blocked_since = {}
  for _, agent in ipairs(self.internals.core.blocked_agents()) do
    local since = earlier[agent] or world:time()
    self.blocked_since[agent] = since
    if world:time() - since >= STUCK then
      local where, state = self:place_of(agent)
      local x, y = agent:position()
      local doing = state and (" in '%s'"):format(state) or ""
      local text = "stays blocked%s at (%.1f, %.1f): its %s has got nowhere for %d s by tick %d"
      text = text:format(doing, x, y, agent:order(), STUCK, world:ticks())
      self:note("blocked", where .. doing, agent, where, text)
    end
  end
end

---@param report wits.Reporter
function Misbehaviour:report(report)
  for _, case in ipairs(self.cases) do
    local others = case.others > 0 and (" (and %d more like it)"):format(case.others) or ""
    report("advice", case.where, "%s%s", case.text, others)
  end
end

return Misbehaviour
