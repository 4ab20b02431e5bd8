-- Finds agents by name. Of several with one name, the oldest answers.

---@class wits.Roll
---@field private queues table<string, { first: integer, last: integer, [integer]: wits.Agent }>
---@field private until_tidy integer
local Roll = {}
Roll.__index = Roll

local SLACK = 64

---@return wits.Roll
function Roll.new() return setmetatable({ queues = {}, until_tidy = SLACK }, Roll) end

---Forgets the despawned, seldom enough that each spawn pays a constant share.
---@private
function Roll:tidy()
  self.until_tidy = SLACK
  for name, queue in pairs(self.queues) do
    local kept = { first = 1, last = 0 }
    for position = queue.first, queue.last do
      if queue[position]:exists() then
        kept.last = kept.last + 1
        kept[kept.last] = queue[position]
      end
    end
    self.queues[name], self.until_tidy = kept[1] and kept, self.until_tidy + kept.last
  end
end

---@param name string
---@param agent wits.Agent
function Roll:add(name, agent)
  local queue = self.queues[name] or { first = 1, last = 0 }
  queue.last = queue.last + 1
  self.queues[name], queue[queue.last] = queue, agent
  self.until_tidy = self.until_tidy - 1
  if self.until_tidy == 0 then self:tidy() end
end

---@param name string
---@return wits.Agent?
function Roll:find(name)
  local queue = self.queues[name]
  if not queue then return nil end
  while queue[queue.first] and not queue[queue.first]:exists() do
    queue[queue.first], queue.first = nil, queue.first + 1
  end
  return queue[queue.first]
end

return Roll
