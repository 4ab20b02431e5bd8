-- A world's state as plain data, and the words for how two such states differ.
local data_difference = require "wits.debug.data_diff"
local hash = require "wits.hash"
local value_text = require "wits.debug.value_text"
local worlds = require "wits.world"

---@class wits.AgentState
---@field title string
---@field states string
---@field x number
---@field y number
---@field hash integer of all but its fields and payloads

---@class wits.WorldState
---@field step integer
---@field tick integer
---@field hash string
---@field finished boolean
---@field agents table<integer, wits.AgentState> by id
---@field listing wits.DataListing

local state_diff = {}

---@param world wits.World
---@return wits.WorldState
function state_diff.capture(world)
  local internals, agents, listing = worlds.internals(world), {}, {}
  local core = internals.core
  for _, agent in ipairs(world:agents()) do
    local x, y = agent:position()
    agents[core.id_of(agent)] = {
      title = value_text.title_of(agent),
      states = table.concat(agent:states(), " + "),
      x = x,
      y = y,
      hash = core.hash_of(agent),
    }
  end
  local taken = { step = core.steps(), tick = world:ticks(), agents = agents, listing = listing }
  taken.hash, taken.finished = hash.of(internals, listing), core.status().finished
  return taken
end

---@alias wits.AgentComparison fun(old: wits.AgentState?, new: wits.AgentState?): string?

---@type wits.AgentComparison
local function in_states(old, new)
  if not (old and new) or old.states == new.states then return nil end
  return ("is in '%s', not '%s'"):format(new.states, old.states)
end

---@type wits.AgentComparison
local function in_presence(old, new)
  if old and new then return nil end
  return old and "is missing" or "is new"
end

---@type wits.AgentComparison
local function in_body(old, new)
  if not (old and new) then return nil end
  if old.x ~= new.x or old.y ~= new.y then return "moves differently" end
  return old.hash ~= new.hash and "has other settings, orders, memories, tags or timers" or nil
end

---@param old wits.WorldState
---@param new wits.WorldState
---@return integer[]
local function ids_in_either(old, new)
  local ids = {}
  for id in pairs(old.agents) do
    ids[#ids + 1] = id
  end
  for id in pairs(new.agents) do
    if not old.agents[id] then ids[#ids + 1] = id end
  end
  table.sort(ids)
  return ids
end

---Names one difference: a state says the most, then an agent's presence, a field, and a body.
---@param old wits.WorldState
---@param new wits.WorldState
---@return string text
---@return integer? agent none if it is the world's
function state_diff.difference(old, new)
  if old.hash == new.hash and old.finished ~= new.finished then
    return new.finished and "the scene now finishes" or "the scene no longer finishes"
  end
  local ids = ids_in_either(old, new)
  ---@param contrast wits.AgentComparison
  local function among_agents(contrast)
    for _, id in ipairs(ids) do
      local was, is = old.agents[id], new.agents[id]
      local how = contrast(was, is)
      if how then return ("%s %s"):format((is or was).title, how), id end
    end
  end
  local text, agent = among_agents(in_states) ---@type string?, integer?
  if not text then
    text, agent = among_agents(in_presence)
  end
  if not text then
    text, agent = data_difference(old.listing, new.listing, ids)
  end
  if not text then
    text, agent = among_agents(in_body)
  end
  return text or "the world's random numbers, walls, waiting events or pause differ", agent
end

return state_diff
