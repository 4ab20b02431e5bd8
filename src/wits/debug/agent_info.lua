-- All that the inspector shows of one agent, as plain data.
local actions = require "wits.debug.actions"
local function_names = require "wits.machine.function_names"
local perception = require "wits.debug.perception"
local value_text = require "wits.debug.value_text"

local OWN_KEYS = { id = true, name = true }
local MOST_CLAIMS = 20 -- of each kind
local MOST_ACTIONS = 16
local SETTINGS = {
  "x",
  "y",
  "vx",
  "vy",
  "heading",
  "speed",
  "turn_rate",
  "acceleration",
  "radius",
  "avoid",
  "solid",
  "visible",
}
local BLOCKAGES = {
  ["no way"] = "there is no way",
  ["too wide"] = "too wide for any way",
  other = "it makes no headway",
}

---One end of a claim, as seen from the other.
---@class wits.ClaimRow
---@field verb "holds"|"held by"
---@field text string
---@field agent? integer

---@class wits.AgentInfo
---@field id integer
---@field title string
---@field tags string[]
---@field order { kind: string, target: string?, agent: integer? }
---@field memories wits.MemoryInfo[]
---@field claims wits.ClaimRow[]
---@field body wits.FieldRow[]
---@field blockage? { text: string, agent: integer? } why it is blocked
---@field fields wits.FieldRow[]
---@field mind? wits.MindView with each payload as text, and each coroutine as its "file:line"
---@field last_machine? wits.KnownMachine noted by the client once the agent has despawned
---@field history { tick: integer, from: string, to: string, event: string?, edge: integer }[]
---@field actions wits.ActionRun[]
---@field unhandled wits.Unhandled[]

---@param suspended thread
---@return string?
local function place_of(suspended)
  for level = 0, 10 do
    local frame = debug.getinfo(suspended, level, "Sl")
    if not frame then return nil end
    if frame.currentline > 0 then return ("%s:%d"):format(frame.short_src, frame.currentline) end
  end
end

---"any(arrived, is_hungry)"
---@param sense table|function
---@param awaiting thread
---@return string
local function describe_awaited(sense, awaiting)
  if type(sense) == "function" then
    return function_names.of(sense) or function_names.find(sense, awaiting) or "a function"
  end
  local operands = {}
  for i, operand in ipairs(sense) do
    operands[i] = describe_awaited(operand, awaiting)
  end
  return sense[1] and ("%s(%s)"):format(sense.kind, table.concat(operands, ", ")) or sense.kind
end

---@param mind wits.MindView?
local function made_plain(mind)
  for _, visit in ipairs(mind or {}) do
    if visit.payload ~= nil then visit.payload = value_text.describe(visit.payload) end
    for _, pause in ipairs(visit.pauses) do
      pause.sense = pause.sense and describe_awaited(pause.sense --[[@as table]], pause.coroutine)
      pause.where, pause.coroutine = pause.coroutine and place_of(pause.coroutine), nil
    end
  end
  return mind
end

---@param core wits.Core
---@param agent wits.Agent
local function order_of(core, agent)
  local kind, target = agent:order()
  local text = target and value_text.describe(target)
  return { kind = kind, target = text, agent = core.id_of(target) }
end

---@param core wits.Core
---@param agent wits.Agent
local function blockage_of(core, agent)
  local reason, id = core.blockage(agent)
  local other = reason == "agent" and core.agent_with_id(id)
  if other then return { text = value_text.title_of(other) .. " is in the way", agent = id } end
  return reason and { text = BLOCKAGES[reason] or BLOCKAGES.other }
end

---@param core wits.Core
---@param agent wits.Agent
---@return wits.ClaimRow[]
local function claims_of(core, agent)
  local rows = {}
  local function add(verb, ends)
    for i = 1, math.min(#ends, MOST_CLAIMS) do
      local text = value_text.describe(ends[i])
      table.insert(rows, { verb = verb, text = text, agent = core.id_of(ends[i]) })
    end
    if #ends <= MOST_CLAIMS then return end
    table.insert(rows, { verb = verb, text = ("%d more"):format(#ends - MOST_CLAIMS) })
  end
  add("holds", (core.claims_of(agent)))
  add("held by", agent.world:claimants(agent))
  return rows
end

---@param agent wits.Agent
---@param listing wits.Listing
local function body_of(agent, listing)
  local rows = {}
  for i, setting in ipairs(SETTINGS) do
    rows[i] = value_text.rows({ [setting] = agent:get(setting) }, "body", listing)[1]
  end
  return rows
end

---@param server wits.Server
---@param id integer
---@param open table<string, boolean> the rows to unfold
---@return wits.AgentInfo? info unless there is no such agent
return function(server, id, open)
  local core = server.internals.core
  local agent = core.agent_with_id(id)
  if not agent then return nil end
  local history = agent:history() --[[@as table[] ]]
  for i, edge in ipairs(core.history_edges(agent)) do
    history[i].edge = edge
  end
  local listing = { open = open, id_of = core.id_of, hidden = OWN_KEYS }
  local tags = core.tags_of(agent)
  table.sort(tags)
  return {
    id = id,
    title = value_text.title_of(agent),
    tags = tags,
    order = order_of(core, agent),
    blockage = blockage_of(core, agent),
    memories = perception.memories(core, agent),
    claims = claims_of(core, agent),
    body = body_of(agent, listing),
    fields = value_text.rows(agent, "fields", listing),
    mind = made_plain(core.view_mind(agent, true)),
    history = history,
    actions = actions.history(server.internals, agent, MOST_ACTIONS),
    unhandled = server.monitor.unhandled[id] or {},
  }
end
