-- What the user does to the world from the window. Each edit is input: plain data, applied between
-- two ticks, so that it can be recorded and played again.
local snippets = require "wits.debug.snippets"
local value_text = require "wits.debug.value_text"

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
local function evaluate(server, edit, agent)
  return snippets.expression(server, edit.code or "")(agent)
end

---@param agent wits.Agent?
---@return wits.Agent
local function present(agent) return agent or error("that agent has despawned", 0) end

---@type table<string, fun(server: wits.Server, edit: wits.Edit, agent: wits.Agent?)>
local kinds = {}

function kinds.move(_, edit, agent)
  if agent then
    agent:set { x = value_text.within_world(edit.x), y = value_text.within_world(edit.y) }
  end
end

function kinds.fire(server, edit, agent)
  present(agent):fire(edit.event, (evaluate(server, edit, agent)))
end

function kinds.set(server, edit, agent)
  local path, value = assert(edit.path), evaluate(server, edit, agent)
  if edit.root == "body" then return present(agent):set { [path[1]] = value } end
  local container = edit.root == "fields" and present(agent)
    or edit.root == "params" and server.world.params
    or server.world.data
  for i = 1, #path - 1 do
    container = rawget(container, path[i])
    if type(container) ~= "table" then error("that field is gone", 0) end
  end
  container[path[#path]] = value
end

function kinds.console(server, edit, agent)
  server.output:add("command", edit.code)
  local results, words = table.pack(snippets.line(server, edit.code)(agent)), {}
  for i = 1, math.min(results.n, MOST_ANSWERS) do
    local result = results[i]
    words[i] = math.type(result) == "float" and ("%.14g"):format(result)
      or value_text.describe(result, MOST_KEYS_SHOWN)
  end
  if words[1] then server.output:add("answer", table.concat(words, ", ")) end
end

---An edit that fails leaves its message in the transcript, and is no fault of the scene's.
---@param server wits.Server
---@param edit wits.Edit
---@return boolean applied
---@return string? complaint
function edits.apply(server, edit)
  local core = server.internals.core
  local applied, message = pcall(core.perform, function()
    local kind = kinds[edit.edit] or error("unknown edit", 0)
    kind(server, edit, edit.agent and core.agent_with_id(edit.agent))
  end)
  if applied then return true end
  server.output:add("error", snippets.complaint(message))
  return false, snippets.complaint(message)
end

---Tells the console of an edit that overran, and so has been undone.
---@param server wits.Server
---@param edit wits.Edit
---@param message string
function edits.log_refusal(server, edit, message)
  if edit.edit == "console" then server.output:add("command", edit.code) end
  server.output:add("error", message .. "; nothing was changed")
end

return edits
