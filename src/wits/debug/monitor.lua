-- Listens to the brains on the viewer's behalf, for what they keep no record of themselves. It only
-- takes notes: stopping is the viewer's affair, so a run plays the same with it or without.
local outline = require "wits.machine.outline"
local worlds = require "wits.world"

local MOST_UNHEEDED = 8 -- for each agent

---@class wits.Breakpoint
---@field machine? string
---@field state? string stops when an agent enters it
---@field edge? string stops when one takes the edge that `outline.describe_edge` calls so
---@field code? string a condition, which the viewer has tested after each tick
---@field agent? integer the only one that counts; alone, its next transition or its despawn does
---@field off? boolean

---@class wits.Unheeded
---@field kind "ignored"|"refused"
---@field event string
---@field state string
---@field tick integer the last time
---@field count integer

---@class wits.Hit
---@field breakpoint integer its position
---@field record wits.Record

local lookout = {
  unheeded = {}, ---@type table<integer, wits.Unheeded[]> by agent, the latest first
  taken = setmetatable({}, { __mode = "k" }), ---@type table<wits.Edge, integer> how often
}

local breakpoints = {} ---@type wits.Breakpoint[]
local hit ---@type wits.Hit?
local listening = false
local descriptions = setmetatable({}, { __mode = "k" }) ---@type table<wits.Edge, string>

---@param record wits.Record
local function note_unheeded(record)
  local list, count = lookout.unheeded[record.agent] or {}, 1
  for i, old in ipairs(list) do
    if old.event == record.event and old.state == record.state and old.kind == record.kind then
      count = table.remove(list, i).count + 1
      break
    end
  end
  local note = { kind = record.kind, event = record.event, state = record.state }
  note.tick, note.count = record.tick, count
  table.insert(list, 1, note)
  lookout.unheeded[record.agent], list[MOST_UNHEEDED + 1] = list, nil
end

---Whether the record's agent has just entered a state, which may be above or under its target.
---@param inner wits.Inner
---@param record wits.Record
local function has_entered(inner, record, name)
  if record.to == name then return true end
  local agent = inner.core.agent_with_id(record.agent)
  local mind = agent and inner.core.view_mind(agent)
  if not mind then return false end
  for _, visit in ipairs(mind) do
    local state = inner.brains.list[mind.machine].states[visit.state]
    if state and state.name == name then return visit.ticks == 0 and not visit.suspended end
  end
end

---@param edge wits.Edge
---@param machine wits.Blueprint
local function describe(edge, machine)
  if not descriptions[edge] then
    local plain, originals = outline.of(machine)
    for position, original in ipairs(originals) do
      descriptions[original] = outline.describe_edge(plain.edges[position])
    end
  end
  return descriptions[edge]
end

---@param breakpoint wits.Breakpoint
---@param record wits.Record
---@param edge wits.Edge?
local function matches(inner, breakpoint, record, edge, machine)
  if breakpoint.off or breakpoint.code then return false end
  if (breakpoint.agent or record.agent) ~= record.agent then return false end
  if (breakpoint.machine or record.machine) ~= record.machine then return false end
  if breakpoint.edge then return edge and describe(edge, machine) == breakpoint.edge end
  if record.kind == "despawn" then return not breakpoint.state end
  if record.kind ~= "transition" and record.kind ~= "start" then return false end
  return not breakpoint.state or has_entered(inner, record, breakpoint.state)
end

---@param inner wits.Inner
local function listener_for(inner)
  return function(record, edge, _, machine)
    if record.kind == "ignored" or record.kind == "refused" then return note_unheeded(record) end
    if record.kind == "despawn" then lookout.unheeded[record.agent] = nil end
    if edge then lookout.taken[edge] = (lookout.taken[edge] or 0) + 1 end
    for position, breakpoint in ipairs(breakpoints) do
      if not hit and matches(inner, breakpoint, record, edge, machine) then
        hit = { breakpoint = position, record = record }
      end
    end
  end
end

---@param world wits.World
---@param listen boolean
---@param wanted wits.Breakpoint[]
function lookout.post(world, listen, wanted)
  local inner = worlds.inner(world)
  breakpoints, hit = wanted, nil
  if listen == listening then return end
  listening, lookout.unheeded = listen, {}
  inner.tracer:set("lookout", listen and listener_for(inner) or nil)
end

---@return wits.Hit? hit the first since the last call
function lookout.take_hit()
  local taken = hit
  hit = nil
  return taken
end

return lookout
