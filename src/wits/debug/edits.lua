-- What the user does to the world from the viewer. Each edit is input: plain data, applied between
-- two ticks, so that it can be recorded and played again.
local snippets = require "wits.debug.snippets"
local transcript = require "wits.debug.transcript"
local values = require "wits.debug.value_text"
local worlds = require "wits.world"

local MOST_ANSWERS, MOST_KEYS_SHOWN = 20, 40

---@class wits.Edit
---@field edit "move"|"fire"|"set"|"console"
---@field agent? integer the id of the one to change, who is also `self` in `code`
---@field x? number where "move" puts it
---@field y? number
---@field event? string what "fire" fires
---@field root? "fields"|"body"|"params"|"data" where the path of "set" starts
---@field path? (string|number|boolean)[]
---@field code? string Lua: the payload of "fire", the value of "set", or the console's line

local edits = {}

---@param edit wits.Edit
---@param agent wits.Agent?
local function evaluate(world, edit, agent)
  return snippets.expression(world, edit.code or "")(agent)
end

---@param agent wits.Agent?
---@return wits.Agent
local function present(agent) return agent or error("that agent has despawned", 0) end

---@type table<string, fun(world: wits.World, edit: wits.Edit, agent: wits.Agent?)>
local kinds = {}

function kinds.move(_, edit, agent)
  if agent then agent:set { x = values.within_world(edit.x), y = values.within_world(edit.y) } end
end

function kinds.fire(world, edit, agent)
  present(agent):fire(edit.event, (evaluate(world, edit, agent)))
end

function kinds.set(world, edit, agent)
  local path, value = assert(edit.path), evaluate(world, edit, agent)
  if edit.root == "body" then return present(agent):set { [path[1]] = value } end
  local container = edit.root == "fields" and present(agent)
    or edit.root == "params" and world.params
    or world.data
  for i = 1, #path - 1 do
    container = rawget(container, path[i])
    if type(container) ~= "table" then error("that field is gone", 0) end
  end
  container[path[#path]] = value
end

function kinds.console(world, edit, agent)
  transcript.add("command", edit.code)
  local results, words = table.pack(snippets.line(world, edit.code)(agent)), {}
  for i = 1, math.min(results.n, MOST_ANSWERS) do
    local result = results[i]
    words[i] = math.type(result) == "float" and ("%.14g"):format(result)
      or values.describe(result, MOST_KEYS_SHOWN)
  end
  if words[1] then transcript.add("answer", table.concat(words, ", ")) end
end

---An edit that fails leaves its message in the transcript, and is no fault of the scene's.
---@param world wits.World
---@param edit wits.Edit
---@return boolean applied
---@return string? complaint
function edits.apply(world, edit)
  local core = worlds.inner(world).core
  local applied, message = pcall(core.perform, function()
    local kind = kinds[edit.edit] or error("unknown edit", 0)
    kind(world, edit, edit.agent and core.agent_with_id(edit.agent))
  end)
  if applied then return true end
  transcript.add("error", snippets.complaint(message))
  return false, snippets.complaint(message)
end

return edits
