-- Has the watch cover all that the host can reach. A host that holds none of the world's objects,
-- as an engine that uses ids alone, costs nothing. Any one of them leads to every agent.

---@class wits.Exposure
---@field private objects wits.RecordedObjects
---@field private last_watched? integer the latest agent's id, once the host can reach agents
---@field private last_kept integer the latest id of those that the replay keeps
local Exposure = {}
Exposure.__index = Exposure

---@param objects wits.RecordedObjects
---@return wits.Exposure
function Exposure.new(objects)
  local self = { objects = objects, last_kept = 0 }
  return setmetatable(self, Exposure)
end

function Exposure:reach_agents() self.last_watched = self.last_watched or 0 end

function Exposure:watch_new_agents()
  local watch, internals = self.objects.watch, self.objects.internals
  if not (self.last_watched and internals) then return end
  watch:add(internals.world)
  local _, last_id = internals.core.progress()
  for id = self.last_watched + 1, last_id do
    watch:add(internals.core.agent_with_id(id))
  end
  self.last_watched = last_id
end

---@param value any that the host is getting
function Exposure:add(value)
  self.objects.watch:add(value)
  self:watch_new_agents()
end

---Only between steps, where the replay has the same agents.
function Exposure:keep_new_agents()
  local objects, last = self.objects, self.last_watched or 0
  for id = self.last_kept + 1, last do
    objects:keep(objects.internals.core.agent_with_id(id))
  end
  self.last_kept = last
end

return Exposure
