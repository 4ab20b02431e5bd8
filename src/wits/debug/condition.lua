-- Tests a breakpoint's Lua condition, with the world read-only.
local snippets = require "wits.debug.snippets"

local WORLD = 0 -- stands for an id where a condition is about no agent

---@class wits.ConditionResult
---@field holders integer[] the agents that it holds for, or 0 if it is about none and holds
---@field problem? string
---@field runaway? boolean whether it ran into the time limit

---An agent that it raises for, as one without the field would, only counts if they all do.
---@param server wits.Server
---@param test wits.Snippet
---@return integer[]
local function holders_among_all(server, test)
  local id_of, holders, answered, problem = server.internals.core.id_of, {}, false, nil
  for _, agent in ipairs(server.world:agents()) do
    local ok, result = pcall(test, agent)
    if ok and result then table.insert(holders, id_of(agent)) end
    answered, problem = answered or ok, problem or not ok and result
  end
  if problem and not answered then error(problem, 0) end
  return holders
end

---@param server wits.Server
---@param code string
---@param id? integer
---@return integer[]
local function holders_of(server, code, id)
  local test = snippets.expression(server, code)
  if not code:find("%f[%w_]self%f[^%w_]") then return { test() and WORLD or nil } end
  if not id then return holders_among_all(server, test) end
  local agent = server.internals.core.agent_with_id(id) or error("that agent has despawned", 0)
  return { test(agent) and id or nil }
end

---@param server wits.Server
---@param code string
---@param id? integer the agent that is `self`; with none, each in turn
---@return wits.ConditionResult
return function(server, code, id)
  local ok, result, _, kind = server.internals.core.observe(holders_of, server, code, id)
  if ok then return { holders = result } end
  return { holders = {}, problem = snippets.complaint(result), runaway = kind == "time" }
end
