-- wits.memories and wits.forget. Each finds the agent's world, whose binding does the work.
local misuse = require "wits.misuse"
local worlds = require "wits.world"

local memories = {}

---@param agent any
---@param caller string
---@return wits.Core
local function core_of(agent, caller)
  if not misuse.is_a(agent, "agent") then misuse.wrong(caller .. ": agent", "an agent", agent) end
  return worlds.internals(agent.world).core
end

function memories.list(agent) return core_of(agent, "memories").memories(agent) end

function memories.forget(agent, other) core_of(agent, "forget").forget(agent, other) end

return memories
