-- What a redo needs to know of a run from some step on: each step's hash, and where agents went.
local system = require "wits.os.system"

local MOST_SAMPLES, MOST_AGENTS = 160, 2000
local PLACE = "I4ff" -- id, x, y
local PLACE_SIZE = PLACE:packsize()

---@class wits.Baseline
---@field from integer
---@field reached integer the last step that it has seen
---@field hashes table<integer, integer> by step
---@field private samples string[] places, every `stride` steps
---@field private stride integer
local Baseline = {}
Baseline.__index = Baseline

---@param from integer
---@return wits.Baseline
function Baseline.new(from)
  local self = { from = from, reached = from - 1, hashes = {}, samples = {}, stride = 2 }
  return setmetatable(self, Baseline)
end

---@private
function Baseline:thin_out()
  local kept = {}
  for i = 1, #self.samples, 2 do
    kept[#kept + 1] = self.samples[i]
  end
  self.samples, self.stride = kept, self.stride * 2
end

---Looks at the run, if it has just made the next step.
---@param connection wits.Connection
---@param places_only? boolean
function Baseline:note(connection, places_only)
  local step = connection.status.steps
  if step ~= self.reached + 1 then return end
  self.reached = step
  if not places_only then
    -- The hash leaves out the finish, which a scene may call for only when nobody is watching.
    self.hashes[step] = tonumber(connection:request("hash"), 16)
      ~ (connection.status.finished and 1 or 0)
  end
  if #self.samples == MOST_SAMPLES then self:thin_out() end
  if (step - self.from) % self.stride == 0 then
    table.insert(self.samples, (connection:request("places", MOST_AGENTS)))
  end
end

---Runs whatever it has not seen of the player's log. That may leave the run at the log's end.
---@param player wits.Player
---@param connection wits.Connection
---@param deadline? number when to leave the rest for later
function Baseline:complete(player, connection, deadline)
  local log = player.log
  for step = self.reached + 1, log.length do
    player:seek(log, log:arrival(step))
    self:note(connection)
    if deadline and system.clock() > deadline then return player:checkpoint() end
  end
end

---@param places string
---@param id integer
---@return number? x, number y
local function find(places, id)
  local low, high = 0, #places // PLACE_SIZE - 1
  while low <= high do
    local middle = (low + high) // 2
    local found, x, y = PLACE:unpack(places, middle * PLACE_SIZE + 1)
    if found == id then return x, y end
    if found < id then
      low = middle + 1
    else
      high = middle - 1
    end
  end
  return nil, 0
end

---@class wits.Trail: { [integer]: { step: integer, x: number, y: number } }

---@param id integer
---@return wits.Trail
function Baseline:trail(id)
  local trail = {}
  for i, places in ipairs(self.samples) do
    local x, y = find(places, id)
    if x then table.insert(trail, { step = self.from + (i - 1) * self.stride, x = x, y = y }) end
  end
  return trail
end

---The agents that end elsewhere, or are gone, in another baseline of the same steps.
---@param other wits.Baseline
---@return { id: integer, distance: number }[]
function Baseline:displaced(other)
  local displaced, ours, theirs = {}, self.samples[#self.samples], other.samples[#other.samples]
  for position = 1, #ours, PLACE_SIZE do
    local id, x, y = PLACE:unpack(ours, position)
    local other_x, other_y = find(theirs, id)
    local distance = other_x and math.sqrt((x - other_x) ^ 2 + (y - other_y) ^ 2) or math.huge
    if distance > 0 then table.insert(displaced, { id = id, distance = distance }) end
  end
  return displaced
end

return Baseline
