-- Listens to the brains on the viewer's behalf, for what they keep no record of themselves. It only
-- takes notes: stopping is the viewer's affair, so a run plays the same with it or without.
local outline = require "wits.outline"
local snippets = require "wits.run.snippets"
local worlds = require "wits.world"

local MOST_UNHEEDED = 8 -- for each agent

---@class wits.Breakpoint
---@field machine? string
---@field state? string stops when an agent enters it
---@field edge? string stops when one takes the edge that `outline.describe_edge` calls so
---@field code? string stops when it comes to hold, with the agent as `self`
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
---@field agent? integer
---@field record? wits.Record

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

---@param inner wits.Inner
---@param record wits.Record
---@return wits.Installed?
---@return wits.MindView?
local function brain_of(inner, record)
  local agent = inner.core.agent_with_id(record.agent)
  local mind = agent and inner.core.view_mind(agent)
  return mind and inner.brains.list[mind.machine], mind
end

local function has_entered(inner, record, name)
  if record.to == name then return true end
  local installed, mind = brain_of(inner, record)
  for _, visit in ipairs(mind or {}) do
    local state = installed and installed.states[visit.state]
    if state and state.name == name then return visit.ticks == 0 and not visit.suspended end
  end
end

local function describe(inner, record, edge)
  local installed = not descriptions[edge] and brain_of(inner, record)
  if installed then
    local plain, originals = outline.of(installed.machine)
    for position, original in ipairs(originals) do
      descriptions[original] = outline.describe_edge(plain.edges[position])
    end
  end
  return descriptions[edge]
end

---@param breakpoint wits.Breakpoint
---@param record wits.Record
---@param edge wits.Edge?
local function matches(inner, breakpoint, record, edge)
  if breakpoint.off or breakpoint.code then return false end
  if (breakpoint.agent or record.agent) ~= record.agent then return false end
  if (breakpoint.machine or record.machine) ~= record.machine then return false end
  if breakpoint.edge then return edge and describe(inner, record, edge) == breakpoint.edge end
  if record.kind == "despawn" then return not breakpoint.state end
  if record.kind ~= "transition" and record.kind ~= "start" then return false end
  return not breakpoint.state or has_entered(inner, record, breakpoint.state)
end

---@param inner wits.Inner
local function listener_for(inner)
  return function(record, edge)
    if record.kind == "ignored" or record.kind == "refused" then return note_unheeded(record) end
    if record.kind == "despawn" then lookout.unheeded[record.agent] = nil end
    if edge then lookout.taken[edge] = (lookout.taken[edge] or 0) + 1 end
    for position, breakpoint in ipairs(breakpoints) do
      if not hit and matches(inner, breakpoint, record, edge) then
        hit = { breakpoint = position, agent = record.agent, record = record }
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

---@param world wits.World
---@param breakpoint wits.Breakpoint
---@return boolean|string holds or else an error's message
local function test(world, breakpoint)
  local core = worlds.inner(world).core
  local ok, result = core.observe(function()
    local agent = breakpoint.agent and core.agent_with_id(breakpoint.agent)
    return snippets.compile(world, breakpoint.code, agent)() and true or false
  end)
  if ok then return result end
  return snippets.complaint(result)
end

---@param world wits.World
---@return { hit: wits.Hit?, conditions: table<integer, boolean|string> } since the last report
function lookout.report(world)
  local report = { hit = hit, conditions = {} }
  for position, breakpoint in ipairs(breakpoints) do
    if breakpoint.code and not breakpoint.off then
      report.conditions[position] = test(world, breakpoint)
    end
  end
  hit = nil
  return report
end

return lookout
