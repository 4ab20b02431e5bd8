-- Makes up a player's input. Each bot has habits of its own, and leaves some keys alone: one that
-- pressed them all would keep pausing or restarting the game (this is swarm testing).
local Walker = require "wits.app.explore.walker"
local holds = require "wits.app.explore.holds"
local tables = require "wits.tables"

local random = math.random

local DIRECTIONS = {
  { "left", "a", x = -1, y = 0 },
  { "right", "d", x = 1, y = 0 },
  { "up", "w", x = 0, y = -1 },
  { "down", "s", x = 0, y = 1 },
}
local SHARES = { 0.15, 0.4, 0.9 } -- of the keys that a bot uses
local RATES = { 0.03, 0.15, 0.5 } -- the chance of a press in each hold
local TEMPOS = { 6, 20, 40, 90 } -- the most ticks in a hold
-- Each hold costs time, so a longer line has longer holds, with a press in more of them.
local LONG_LINE, SLOWING = 720, 30 -- ticks; and so many more add one to the least tempo
local STRIDE = 4 -- the most ticks in a hold on a trip, in a short line
local LEAVING = 0.04 -- the chance that a move of the pointer takes it away
local TRIPS = { 0, 0.3, 0.9 } -- the chance that a new direction is that of a trip

---@class wits.Bot
---@field private reads wits.Reads
---@field private walker wits.Walker
---@field private habits table<string, { rate: number, release: number }> by key
---@field private down table<string, boolean>
---@field private spot? number[] where the pointer is
---@field private clicking? boolean
---@field private away? boolean whether it has taken the pointer away
---@field private cell number
---@field private share number one of SHARES
---@field private tempo integer see TEMPOS
---@field private slowness number how many times longer that is than in a short line
---@field private stride integer see STRIDE
---@field private trips number one of TRIPS
---@field private pointing number one of RATES, or 0
---@field private steers boolean whether it takes the direction keys for what they seem
---@field private directions? table<string, table>
---@field private known? integer how many keys there were when it worked those out
---@field private opening? string|false the key to press first
local Bot = {}
Bot.__index = Bot

local function joined(controls, word) return controls == "" and word or controls .. "\t" .. word end

local function any_of(list) return list[random(#list)] end

---@param internals wits.Internals
---@param reads wits.Reads
---@param controls string those that are held now
---@param cell number metres that count as one place
---@param ticks integer that it will play for
---@return wits.Bot
function Bot.new(internals, reads, controls, cell, ticks)
  local self = { reads = reads, walker = Walker.new(internals, cell), habits = {}, down = {} }
  self.cell, self.share, self.trips = cell, any_of(SHARES), any_of(TRIPS)
  local tempo, least = any_of(TEMPOS), math.min((ticks - LONG_LINE) // SLOWING, TEMPOS[#TEMPOS])
  self.tempo, self.stride = math.max(tempo, least), math.max(STRIDE, least // 2)
  self.slowness = self.tempo / tempo
  self.steers, self.pointing = random() < 0.85, random() < 0.6 and any_of(RATES) or 0
  for _, key in ipairs(holds.words(controls)) do
    self.down[key] = true
  end
  setmetatable(self, Bot)
  -- The moment was chosen for being unusual, so it is worth trying some key at once.
  local directions = self:direction_keys() or {}
  local actions = tables.filter(reads.keys, function(key) return not directions[key] end)
  self.opening = actions[1] and random() < 0.5 and any_of(actions)
  return self
end

---@private
---@return table<string, table>? directions of DIRECTIONS, by the key that the scene reads for each
function Bot:direction_keys()
  if self.known == #self.reads.keys or not self.steers then return self.directions end
  local lately, directions = self.reads.lately, {}
  for _, names in ipairs(DIRECTIONS) do
    local key = lately[names[1]] ~= nil and names[1] or lately[names[2]] ~= nil and names[2]
    if key then directions[key] = names end
  end
  self.known, self.directions = #self.reads.keys, next(directions) and directions or nil
  return self.directions
end

---@private
---@param player wits.Agent?
---@return integer dx, integer dy, integer ticks
function Bot:steer(player)
  local walker = self.walker
  local dx, dy, ticks = walker:follow(player)
  if walker.arrived then return 0, 0, random(self.tempo) end
  if not dx and player and random() < self.trips then
    walker:set_off(player)
    dx, dy, ticks = walker:follow(player)
  end
  if dx and dy and ticks then return dx, dy, math.min(ticks, self.stride) end
  if random() < 0.03 then return 0, 0, random(8 * self.tempo) end
  return random(-1, 1), random(-1, 1), random(self.tempo)
end

---A key is tried more readily at the end of a trip, where there may be something to use.
---@private
---@param key string
---@param ticks integer
---@return boolean down
function Bot:decide(key, ticks)
  local habit = self.habits[key]
  if not habit then
    habit =
      { rate = random() < self.share and any_of(RATES) or 0, release = any_of { 1, 1, 0.3, 0.03 } }
    self.habits[key] = habit
  end
  if self.down[key] then return random() >= habit.release end
  local is_read, is_rare = self.reads:interest_in(key)
  if key == self.opening or is_read and is_rare and random() < 0.5 then return true end
  if not is_read and random() < 0.5 then return false end
  if self.walker.arrived then return random() < (habit.rate > 0 and 0.6 or 0.1) end
  return random() < habit.rate * self.slowness * math.min(1, 2 * ticks / self.tempo)
end

---@private
---@return string? word
function Bot:point()
  local rate = self.reads.keys[1] and self.pointing or math.max(self.pointing, 0.3)
  if random() < rate * self.slowness then
    local x, y = self.walker:any_spot()
    local spread = any_of { 0, 0, 0.5, 2 } * self.cell
    self.spot = { x + (random() - 0.5) * spread, y + (random() - 0.5) * spread }
    self.clicking, self.away = random() < (self.clicking and 0.3 or 0.7), random() < LEAVING
  elseif self.spot and random() < (self.clicking and 0.6 or 0.15) then
    self.clicking = not self.clicking
  end
  if self.away then return holds.AWAY end
  return self.spot and holds.pointer(self.spot[1], self.spot[2], self.clicking)
end

---@param player wits.Agent?
---@return string controls
---@return integer ticks
function Bot:next(player)
  local directions, keys, is_down = self:direction_keys(), self.reads.keys, self.down
  local dx, dy, ticks
  if directions then
    dx, dy, ticks = self:steer(player)
  else
    ticks = random(self.tempo)
  end
  local controls, is_tap = "", false
  for i = 1, #keys do
    local key = keys[i]
    local direction = directions and directions[key]
    local down
    if direction then
      down = direction.x * dx + direction.y * dy > 0
    else
      down = self:decide(key, ticks)
      is_tap = is_tap or down and not is_down[key] and random() < 0.5
    end
    is_down[key] = down
    if down then controls = joined(controls, key) end
  end
  local pointer = self.reads.pointer and self:point()
  self.opening = nil
  return pointer and joined(controls, pointer) or controls, is_tap and random(3) or ticks
end

return Bot
