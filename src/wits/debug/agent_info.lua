-- All that the inspector shows of one agent, as plain data.
local lookout = require "wits.debug.monitor"
local values = require "wits.debug.value_text"
local worlds = require "wits.world"

local OWN_KEYS = { id = true, name = true }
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
  "visible",
}

---@class wits.Dossier
---@field id integer
---@field title string
---@field tags string[]
---@field order { kind: string, target: string?, agent: integer? }
---@field body wits.FieldRow[]
---@field fields wits.FieldRow[]
---@field mind? wits.MindView with each payload as text, and each coroutine as its "file:line"
---@field last_machine? wits.KnownMachine noted by the viewer once the agent has despawned
---@field history { tick: integer, from: string, to: string, event: string?, edge: integer }[]
---@field unheeded wits.Unheeded[]

---@param suspended thread
---@return string?
local function place_of(suspended)
  for level = 0, 10 do
    local frame = debug.getinfo(suspended, level, "Sl")
    if not frame then return nil end
    if frame.currentline > 0 then return ("%s:%d"):format(frame.short_src, frame.currentline) end
  end
end

---@param mind wits.MindView?
local function made_plain(mind)
  for _, visit in ipairs(mind or {}) do
    if visit.payload ~= nil then visit.payload = values.describe(visit.payload) end
    for _, pause in ipairs(visit.pauses) do
      pause.where, pause.coroutine = place_of(pause.coroutine), nil
    end
  end
  return mind
end

---@param core wits.Core
---@param agent wits.Agent
local function order_of(core, agent)
  local kind, target = agent:order()
  return { kind = kind, target = target and values.describe(target), agent = core.id_of(target) }
end

---@param agent wits.Agent
---@param listing wits.Listing
local function body_of(agent, listing)
  local rows = {}
  for i, setting in ipairs(SETTINGS) do
    rows[i] = values.rows({ [setting] = agent:get(setting) }, "body", listing)[1]
  end
  return rows
end

---@param world wits.World
---@param id integer
---@param open table<string, boolean> the rows to unfold
---@return wits.Dossier? dossier unless there is no such agent
return function(world, id, open)
  local core = worlds.inner(world).core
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
    title = values.title_of(agent),
    tags = tags,
    order = order_of(core, agent),
    body = body_of(agent, listing),
    fields = values.rows(agent, "fields", listing),
    mind = made_plain(core.view_mind(agent)),
    history = history,
    unheeded = lookout.unheeded[id] or {},
  }
end
