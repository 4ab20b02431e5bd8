-- Memories and noises, as plain data.
local value_text = require "wits.debug.value_text"

local VERBS = { sight = "seen", sound = "heard", word = "told" }

---@class wits.MemoryInfo
---@field x number
---@field y number
---@field awareness number
---@field visible boolean
---@field title string
---@field how string such as "heard 2.5 s ago"
---@field agent? integer its id, while it exists

---@class wits.ShownNoise
---@field x number
---@field y number
---@field age number from 0 to 1
---@field front number how far it has spread
---@field cell number
---@field cells? number[] x, y and the length of the way, for each cell just behind the front

local perception = {}

---@param core wits.Core
---@param agent wits.Agent
---@return wits.MemoryInfo[] memories strongest first
function perception.memories(core, agent)
  local list = {}
  for i, memory in ipairs(core.memories(agent)) do
    local age = agent.world:time() - memory.time
    list[i] = {
      x = memory.x,
      y = memory.y,
      awareness = memory.awareness,
      visible = memory.visible,
      title = memory.agent and value_text.title_of(memory.agent) or "something",
      how = memory.visible and "in view" or ("%s %.1f s ago"):format(VERBS[memory.by], age),
      agent = core.id_of(memory.agent),
    }
  end
  return list
end

---@param server wits.Server
---@param seconds number how long a noise is shown
---@return wits.ShownNoise[]
function perception.noises(server, seconds) return server.internals.core.noises(seconds) end

return perception
