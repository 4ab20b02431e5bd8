-- The questions that the viewer's panels ask of a world. No answer changes how it runs.
local host = require "wits.host.callback"
local lookout = require "wits.debug.monitor"
local outline = require "wits.machine.outline"
local profile = require "wits.profile"
local transcript = require "wits.debug.transcript"
local values = require "wits.debug.value_text"
local worlds = require "wits.world"

local MOST_FOUND = 100
local WIDEST_AGENT = 20 -- metres; the rim of a larger one cannot be clicked

---@type table<string, fun(world: wits.World, ...): any>
local questions = {
  dossier = require "wits.debug.agent_info",
  overlays = require "wits.debug.overlays",
  post_lookout = lookout.post,
  hit = lookout.take_hit,
  condition = require "wits.debug.condition",
}

function questions.transcript(_, known) return transcript.since(known) end

function questions.reads_pointer(world) return worlds.inner(world).input.pointer_was_read end

---The agent under the pointer, give or take `slack` metres; one with a brain if there is a choice.
---@return { id: integer, x: number, y: number }?
function questions.pick(world, x, y, slack)
  local best
  x, y = values.within_world(x), values.within_world(y)
  for _, agent in ipairs(world:within(x, y, nil, slack + WIDEST_AGENT)) do
    local touched = agent:distance(x, y) <= agent:get("radius") + slack and agent:get("visible")
    if touched and (not best or agent:state() and not best:state()) then best = agent end
  end
  if not best then return nil end
  x, y = best:position()
  return { id = worlds.inner(world).core.id_of(best), x = x, y = y }
end

---@param inner wits.Inner
---@param agent wits.Agent
---@return string words its states, its tags and its machine
local function traits_of(inner, agent)
  local words = table.concat(agent:states(), "\n")
    .. "\n"
    .. table.concat(inner.core.tags_of(agent), "\n")
  local mind = agent:state() and inner.core.view_mind(agent)
  return mind and words .. "\n" .. inner.brains.list[mind.machine].machine.name or words
end

---@param agent wits.Agent
---@param word string in lower case
---@param id? number that the word stands for
---@return integer? rank lower is better
local function rank_of(inner, agent, word, id)
  local name = values.name_of(agent)
  if word == "" then return agent:state() and 1 or name and 2 or 3 end
  name = name and name:lower() or ""
  if name == word or inner.core.id_of(agent) == id then return 1 end
  if name:find(word, 1, true) then return 2 end
  return traits_of(inner, agent):lower():find(word, 1, true) and 3 or nil
end

---Agents by a part of their name, state, tag or machine, or by their id, as in "guard #7".
---@return { total: integer, [integer]: { id: integer, title: string, state: string } }
function questions.search(world, word)
  local ranks, found, inner = { {}, {}, {} }, { total = 0 }, worlds.inner(world)
  local lower, id_of = word:lower():match("^%s*(.-)%s*$"), inner.core.id_of
  local id = tonumber(lower:match("^%d+$") or lower:match("#(%d+)$") or "")
  for _, agent in ipairs(world:agents()) do
    local list = ranks[rank_of(inner, agent, lower, id)]
    if list and #list < MOST_FOUND then list[#list + 1] = agent end
    found.total = found.total + (list and 1 or 0)
  end
  for _, list in ipairs(ranks) do
    for _, agent in ipairs(table.move(list, 1, math.min(#list, MOST_FOUND - #found), 1, {})) do
      local state = table.concat(agent:states(), " + ")
      table.insert(found, { id = id_of(agent), title = values.title_of(agent), state = state })
    end
  end
  return found
end

---@return { params: wits.FieldRow[], data: wits.FieldRow[] }
function questions.world(world, open)
  local listing = { open = open, id_of = worlds.inner(world).core.id_of }
  return {
    params = values.rows(rawget(world, "params"), "params", listing),
    data = values.rows(rawget(world, "data"), "data", listing),
  }
end

-- By a machine's list of edges, which is made anew with each edit or reload.
local versions = setmetatable({}, { __mode = "k" })

---The machines in use. Each has its outline only if the asker's version is out of date.
---@param known integer[]
---@return { version: integer, outline: wits.Outline? }[]
function questions.machines(world, known)
  local machines = {}
  for i, installed in ipairs(worlds.inner(world).brains.list) do
    local version = versions[installed.edges] or host("serial")
    versions[installed.edges] = version
    local fresh = version ~= known[i] and outline.of(installed.machine) or nil
    machines[i] = { version = version, outline = fresh }
  end
  return machines
end

---@return { agents: integer[], taken: integer[] } activity by state, and by edge
function questions.activity(world, machine)
  local inner, taken = worlds.inner(world), {}
  for position, edge in ipairs(inner.brains.list[machine].edges) do
    taken[position] = lookout.taken[edge] or 0
  end
  return { agents = inner.core.census(machine), taken = taken }
end

local profiled_since ---@type integer?

---Gives the costs since the last call, and goes on measuring only if asked to.
---@param go_on boolean
---@return wits.Profile|{ ticks: integer }|nil
function questions.costs(world, go_on)
  if not (go_on or profiled_since) then return nil end
  local steps = worlds.inner(world).core.steps()
  local costs = profiled_since and profile.read(world) --[[@as table?]]
  if costs then costs.ticks = steps - profiled_since end
  profile.set(world, go_on)
  profiled_since = go_on and steps or nil
  return costs
end

---@param world wits.World
---@param question string
---@return any answer nil if a script has left the world in no shape to give one
---@return string? reason
return function(world, question, ...)
  local answered, answer = pcall(questions[question], world, ...)
  if not answered then return nil, tostring(answer) end
  return answer
end
