-- wits.memories and wits.forget. Each finds the agent's world, whose binding does the work.
local core_of = require("wits.world").core_of

local memories = {}

function memories.list(agent) return core_of(agent, "memories").memories(agent) end

function memories.forget(agent, other) core_of(agent, "forget").forget(agent, other) end

return memories
